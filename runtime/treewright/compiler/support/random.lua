-- Random numbers: L'Ecuyer's two combined generators. Every product is exact in a double, so all
-- Luas agree. The factors are floats, since a host's integers may have only 32 bits.
local HALF_SEED, FIRST_MODULUS, SECOND_MODULUS = 67108864, 2147483563, 2147483399

local function start_stream(seed)
  local low = seed % HALF_SEED
  local high = ((seed - low) / HALF_SEED) % HALF_SEED
  -- Rounds of squaring leave neighbouring seeds unrelated.
  for round = 1, 6 do
    local mixed = (low + round * 11587237.0) % 67108859
    local stirred = (high + (mixed * mixed) % 67108837) % HALF_SEED
    high = low
    low = stirred
  end
  return { low * 31 + high % 31 + 1, high * 31 + low % 31 + 1 }
end

local function draw(agent)
  local stream = agent.stream
  if not stream then
    stream = start_stream(agent.seed)
    agent.stream = stream
  end
  local first, second = stream[1] * 40014.0 % FIRST_MODULUS, stream[2] * 40692.0 % SECOND_MODULUS
  stream[1], stream[2] = first, second
  return ((first - second) % (FIRST_MODULUS - 1) + 0.5) / (FIRST_MODULUS - 1)
end

function Agent:random(low, high)
  if low == nil then return draw(self) end
  if high == nil then high = low; low = 1 end
  if type(low) ~= "number" or type(high) ~= "number" or low % 1 ~= 0 or high % 1 ~= 0 then
    error("random: the bounds must be whole numbers", 2)
  end
  if low > high then error("random: the interval is empty", 2) end
  local count, fraction = high - (low - 1.0), draw(self)
  if count > 65536 then fraction = (fraction + draw(self) / FIRST_MODULUS) % 1 end
  local offset = floor(fraction * count)
  local number = floor(low) + offset
  return number >= low and number or low + 0.0 + offset -- in floats, if the integers wrapped round
end

-- Each loaded file numbers its unseeded agents from a place of its own.
local last_seed = 0
for digit in tostring(Agent):gmatch("%x") do last_seed = (last_seed * 16 + tonumber(digit, 16)) % 67108859 end
last_seed = floor(last_seed * (HALF_SEED + 0.0))

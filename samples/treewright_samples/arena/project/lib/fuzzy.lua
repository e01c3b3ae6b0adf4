-- Fuzzy sets, rules and defuzzification, for Lua 5.1 to 5.5 and LuaJIT. It needs nothing else: copy it
-- into your own project. A system is plain data (lib/tactics.lua is one):
--
--   { inputs  = { distance = { close = { 0, 0, 2, 5 }, far = { 2, 5, 9, 9 } } },
--     outputs = { speed = { slow = { 0, 0, 3 }, fast = { 1, 4, 4 } } },
--     rules   = { "if distance is far then speed is fast", "if distance is close then speed is slow" } }
--
-- Clauses join with "and" (the least) and "or" (the most; "and" binds tighter). Before a set's name may
-- stand "not", "very" (squares the degree) and "fairly" (takes its root).
local fuzzy = {}

local SAMPLES = 20
local HEDGES = {
  ["not"] = function(degree) return 1 - degree end,
  very = function(degree) return degree * degree end,
  fairly = math.sqrt,
}

-- How far, from 0 to 1, a value belongs to a set: a triangle { left, peak, right }, or a trapezium
-- { left, first peak, last peak, right }.
function fuzzy.membership(set, value)
  local left, first, last, right = set[1], set[2], set[#set - 1], set[#set]
  if value >= first and value <= last then return 1 end
  if value <= left or value >= right then return 0 end
  if value < first then return (value - left) / (first - left) end
  return (right - value) / (right - last)
end

local function extent(sets)
  local low, high = math.huge, -math.huge
  for _, set in pairs(sets) do
    low, high = math.min(low, set[1]), math.max(high, set[#set])
  end
  return low, high
end

local function split(text, word)
  local parts = {}
  for part in (text .. " " .. word .. " "):gmatch("(.-)%s+" .. word .. "%s+") do parts[#parts + 1] = part end
  return parts
end

local function parse_clause(text, variables, rule)
  local function refuse(why) error(('fuzzy rule "%s": %s'):format(rule, why), 0) end
  local name, before, term = text:match("^%s*(%S+)%s+is%s+(.-)(%S+)%s*$")
  if not name then refuse(('"%s" is not of the form "VARIABLE is SET"'):format(text)) end
  if not variables[name] then refuse(('unknown variable "%s"'):format(name)) end
  if not variables[name][term] then refuse(('%s has no set "%s"'):format(name, term)) end
  local clause = { name = name, set = variables[name][term], hedges = {} }
  clause.low, clause.high = extent(variables[name])
  for word in before:gmatch("%S+") do
    table.insert(clause.hedges, 1, HEDGES[word] or refuse(('unknown word "%s"'):format(word)))
  end
  return clause
end

local parsed = setmetatable({}, { __mode = "k" })

local function rules_of(system)
  if parsed[system] then return parsed[system] end
  local rules = {}
  for at, text in ipairs(system.rules) do
    local condition, outcome = text:match("^%s*if%s+(.-)%s+then%s+(.+)$")
    if not condition then error(('fuzzy rule "%s": expected "if ... then ..."'):format(text), 0) end
    rules[at] = { outcome = parse_clause(outcome, system.outputs, text) }
    for number, alternative in ipairs(split(condition, "or")) do
      local clauses = split(alternative, "and")
      for index, clause in ipairs(clauses) do clauses[index] = parse_clause(clause, system.inputs, text) end
      rules[at][number] = clauses
    end
  end
  parsed[system] = rules
  return rules
end

-- A value beyond the variable's sets counts as the nearest one within them.
local function degree_of(clause, value)
  if type(value) ~= "number" then error(('fuzzy input "%s" needs a number'):format(clause.name), 0) end
  local degree = fuzzy.membership(clause.set, math.max(clause.low, math.min(clause.high, value)))
  for _, hedge in ipairs(clause.hedges) do degree = hedge(degree) end
  return degree
end

local function strength_of(rule, inputs)
  local most = 0
  for _, clauses in ipairs(rule) do
    local least = 1
    for _, clause in ipairs(clauses) do least = math.min(least, degree_of(clause, inputs[clause.name])) end
    most = math.max(most, least)
  end
  return most
end

-- The centre of the area under the fired rules' sets, each cut off at its rule's strength.
local function centroid(fired)
  local low, high = fired[1].outcome.low, fired[1].outcome.high
  local moment, area = 0, 0
  for sample = 0.5, SAMPLES do
    local value, height = low + (high - low) * sample / SAMPLES, 0
    for _, rule in ipairs(fired) do
      height = math.max(height, math.min(rule.strength, degree_of(rule.outcome, value)))
    end
    moment, area = moment + value * height, area + height
  end
  -- A set too narrow for any sample to fall in counts as its peak.
  return area > 0 and moment / area or fired[1].outcome.set[2]
end

-- A number for each output about which some rule had something to say.
function fuzzy.evaluate(system, inputs)
  local fired, results = {}, {}
  for _, rule in ipairs(rules_of(system)) do
    local name, strength = rule.outcome.name, strength_of(rule, inputs)
    if strength > 0 then
      fired[name] = fired[name] or {}
      table.insert(fired[name], { outcome = rule.outcome, strength = strength })
    end
  end
  for name, rules in pairs(fired) do results[name] = centroid(rules) end
  return results
end

-- The name and value of the highest output; of equals, the first in the alphabet.
function fuzzy.best(system, inputs)
  local best, highest = nil, nil
  for name, value in pairs(fuzzy.evaluate(system, inputs)) do
    if not best or value > highest or (value == highest and name < best) then best, highest = name, value end
  end
  return best, highest
end

return fuzzy

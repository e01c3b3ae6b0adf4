-- Where an error arose. The line map at the end of a tree, in its `rt`, says whose script each line holds.
local DEEPEST_FRAME, own_chunk, shift = 2000, nil, 0
local has_debug, traceback = pcall(function() return debug.traceback end)

-- Takes a message apart. Some hosts write a place as "chunk:(line,columns):".
local function position_in(text)
  local chunk, line, rest = text:match("^(.-):%(?(%d+)[%d,)-]*: (.*)$")
  return chunk, line and tonumber(line), rest
end

-- `fail` was written on the line `written_on`, so it shows how many lines were put before the export.
-- Not pcall: in gopher-lua, an error with no handler parts every caller's locals from their closures.
function _rt.find_lines(written_on, fail)
  local chunk, line = position_in(tostring((select(2, xpcall(fail, tostring)))))
  own_chunk, shift = chunk, (line or 0) - written_on
end

local function script_at(rt, line)
  for first, count, index, field, offset in rt.lines:gmatch("(%d+),(%d+),(%d+),(%d+),(%d+)") do
    local into = line - shift - tonumber(first)
    if into >= 0 and into < tonumber(count) then
      offset = tonumber(offset)
      return tonumber(index), rt.fields[tonumber(field)], offset > 0 and offset + into or 0
    end
  end
end

-- Notes what a line on the stack says of a failure, and whether that names the node.
local function blame(rt, failure, chunk, at)
  if not at or chunk ~= own_chunk then return false end
  local index, field, line = script_at(rt, at)
  if field and field:find("^modules%.") then
    failure.module = failure.module or "module " .. field:sub(#"modules." + 1) .. ":" .. line
  elseif field and field:find("^nodes%.") then
    failure.module = failure.module or field:sub(#"nodes." + 1) .. ":" .. line
    failure.line_in_file = failure.line_in_file or line
  elseif index then
    if failure.line == 0 then failure.line = line end
    if field then failure.node, failure.field = index, field end
  end
  return failure.field
end

local function search_stack(rt, failure)
  local has_places = false
  for level = 1, DEEPEST_FRAME do
    local _, text = pcall(error, "", level)
    if #text > 1 then
      has_places = true
      if blame(rt, failure, position_in(text)) then return end
    end
  end
  -- Where `error` does not count levels, the message and the traceback still name places.
  if has_places or type(failure.cause) ~= "string" or blame(rt, failure, position_in(failure.cause)) then return end
  for frame in (failure.traceback or ""):gmatch("\n%s*([^\n]+)") do
    if blame(rt, failure, position_in(frame)) then return end
  end
end

-- The message handler of a tick, which runs while the script is still on the stack. Some hosts turn a
-- handler's result into text, so the failure waits in `located` until `caught` is given that result.
local located, located_text
local function locate_in(rt, cause)
  local text = type(cause) == "string" and cause or "an error that is not text"
  -- A script that catches the halt and raises it again puts its own place first.
  if text:sub(-#HALT) == HALT then return HALT end
  local failure = { cause = cause, node = 0, line = 0 }
  if has_debug and traceback then failure.traceback = traceback("", 3):match("^%s*(.*)") end
  search_stack(rt, failure)
  located, located_text = failure, text
  return text
end

-- The failure behind what `xpcall(..., locate)` gave for an error, or nil if that was a halt.
local function caught(outcome)
  if outcome == HALT then return nil end
  -- Running out of memory or stack can pass the handler by.
  local failure = outcome == located_text and located or { cause = outcome, node = 0, line = 0 }
  located = nil
  return failure
end

-- Values too large or too deep for a table constructor. An item is a letter, a length and that much text.
function _rt.unpack(text)
  local top, outer, at = { table = {}, count = 0 }, {}, 1
  while at <= #text do
    local letter, length, start = text:match("^(.)(%d+):()", at)
    at = start + tonumber(length)
    local word, value = text:sub(start, at - 1), nil
    if letter == "k" then
      top.key = word
    elseif letter == "}" then
      top = table.remove(outer)
    else
      if letter == "s" then value = word
      elseif letter == "n" then value = tonumber(word)
      elseif letter == "b" then value = word == "1"
      elseif letter == "{" then value = {} end
      top.count = top.count + 1
      top.table[top.key or top.count] = value
      if letter == "{" then
        outer[#outer + 1] = top
        top = { table = value, count = 0 }
      end
    end
  end
  return top.table[1]
end

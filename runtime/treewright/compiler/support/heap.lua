-- A binary heap, in which an item's key can change.
local function new_heap() return { size = 0, keys = {}, items = {}, places = {} } end

local function heap_sift(heap, at, item, key)
  local keys, items, places = heap.keys, heap.items, heap.places
  while true do
    local other = floor(at / 2)
    if other == 0 or keys[other] <= key then
      other = at * 2
      if other < heap.size and keys[other + 1] < keys[other] then other = other + 1 end
      if other > heap.size or keys[other] >= key then break end
    end
    keys[at] = keys[other]
    items[at] = items[other]
    places[items[at]] = at
    at = other
  end
  keys[at], items[at], places[item] = key, item, at
end

local function heap_put(heap, item, key)
  if not heap.places[item] then heap.size = heap.size + 1 end
  heap_sift(heap, heap.places[item] or heap.size, item, key)
end

local function heap_drop(heap, item)
  local at, size = heap.places[item], heap.size
  if not at then return end
  local last, key = heap.items[size], heap.keys[size]
  heap.size, heap.places[item], heap.items[size], heap.keys[size] = size - 1, nil, nil, nil
  if at < size then heap_sift(heap, at, last, key) end
end

-- Takes the item with the lowest key, if that is at most `limit`.
local function heap_take(heap, limit)
  local item = heap.items[1]
  if not item or heap.keys[1] > limit then return nil end
  heap_drop(heap, item)
  return item
end

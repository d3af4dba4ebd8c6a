-- Runs before each transform, and makes two things as AAT's Lua has them: a number becomes text
-- with all its digits, and a table's keys come in the same order in every run.
--
-- No Lua library for C has a setting for either. LuaJIT and Lua 5.1 are compiled to write 14 digits;
-- Lua 5.3 and later write 1200 / 100 as "12.0"; and all but 5.1 seed their hashes at random.
--
-- Each wrapper ends in a tail call, so that an error names the script's line and not one of these.

local digits, joiner_name = ...
local error, next, rawget, select, setmetatable, getmetatable, tostring, type, unpack =
  error, next, rawget, select, setmetatable, getmetatable, tostring, type, unpack
local concat, sort, format, gsub = table.concat, table.sort, string.format, string.gsub

-- A number that 14 digits may not hold, as text; anything else as it is. Where a function wants a
-- number after all, Lua reads the text back without loss.
local function exact(value)
  if type(value) == "number" and not (value % 1 == 0 and value > -1e14 and value < 1e14) then
    return digits(value)
  end
  return value
end

-- `a .. b` arrives as `a .. joiner .. b`, and is worked from the right: the joiner wraps b, so that
-- `a .. wrapped` calls a metamethod, which sees a before Lua has made text of it.
local Wrapped = {__tostring = function(wrapped) return wrapped[1] .. "" end}

local function is_text(value)
  return type(value) == "string" or type(value) == "number"
end

function Wrapped.__concat(left, right)
  if getmetatable(left) == Wrapped then
    left = left[1]
  elseif not is_text(left) then
    error("attempt to concatenate a " .. type(left) .. " value", 2)
  end
  return exact(left) .. right[1]
end

_G[joiner_name] = setmetatable({}, {__concat = function(_, right)
  return is_text(right) and setmetatable({exact(right)}, Wrapped) or right
end})

function _G.tostring(value)
  return tostring(exact(value))
end

for _, name in next, {"byte", "find", "gfind", "gmatch", "len", "lower", "match", "rep", "reverse",
                      "sub", "upper"} do
  local original = string[name]
  string[name] = function(text, second, ...)
    return original(exact(text), exact(second), ...)
  end
end

function string.format(...)
  local count, values = select("#", ...), {...}
  for i = 1, count do
    values[i] = exact(values[i])
  end
  return format(unpack(values, 1, count))
end

function string.gsub(text, pattern, replacement, ...)
  local given = replacement
  if type(given) == "function" then
    replacement = function(...) return exact((given(...))) end
  elseif type(given) == "table" then
    replacement = function(key) return exact(given[key]) end
  end
  return gsub(exact(text), exact(pattern), exact(replacement), ...)
end

function table.concat(list, separator, ...)
  if type(list) == "table" then
    local copy = {}
    for key, value in next, list do
      copy[key] = exact(value)
    end
    list = copy
  end
  return concat(list, exact(separator), ...)
end

-- Numbers, then strings, then false and true, then whatever has no order.
local ranks = {number = 1, string = 2, boolean = 3}

local function precedes(a, b)
  local rank, other = ranks[type(a)] or 4, ranks[type(b)] or 4
  if rank ~= other then
    return rank < other
  end
  return rank < 3 and a < b or rank == 3 and b and not a
end

local function first_key(map)
  local first
  for key in next, map do
    if first == nil or precedes(key, first) then
      first = key
    end
  end
  return first
end

-- For each key, the one after it. `current` is among them even if the script has just removed it.
local function successors(map, current)
  local keys, after = {current}, {}
  for key in next, map do
    if key ~= current then
      keys[#keys + 1] = key
    end
  end
  sort(keys, precedes)
  for i = 1, #keys do
    after[keys[i]] = keys[i + 1] == nil and after or keys[i + 1]
  end
  return after
end

-- The successors of each table that is being walked. Its last key leads to that table of successors.
local walks = setmetatable({}, {__mode = "k"})

local function ordered_next(map, key)
  if type(map) ~= "table" then
    return next(map)
  end
  if key == nil then
    walks[map] = nil
    key = first_key(map)
    if key == nil then
      return nil
    end
    return key, rawget(map, key)
  end
  local after = walks[map]
  if not after or after[key] == nil then
    after = successors(map, key)
    walks[map] = after
  end
  repeat
    key = after[key]
  until key == after or rawget(map, key) ~= nil
  if key == after then
    walks[map] = nil
    return nil
  end
  return key, rawget(map, key)
end

_G.next = ordered_next

local pairs = pairs

function _G.pairs(map)
  if type(map) ~= "table" then
    return pairs(map)
  end
  return ordered_next, map, nil
end

function table.foreach(map, visit)
  for key, value in _G.pairs(map) do
    local result = visit(key, value)
    if result ~= nil then
      return result
    end
  end
end

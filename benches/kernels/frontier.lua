-- Points as keys: a search outward among walls. Lua packs each point into a number.
local N = tonumber(arg and arg[1]) or 300
local seed = 42

local function rand(n) -- 1..n
  seed = seed * 16807 % 2147483647
  return seed % n + 1
end

local floor = math.floor

local function main()
  local sides, total = { 65536, 1, -65536, -1 }, 0
  for _ = 1, N do
    local walls = {}
    for _ = 1, 1500 do walls[rand(100) * 65536 + rand(60)] = true end
    local start = 50 * 65536 + 30
    local steps, queue, head = { [start] = 0 }, { start }, 1
    while head <= #queue do
      local here = queue[head]
      head = head + 1
      for _, side in ipairs(sides) do
        local near = here + side
        local x, y = floor(near / 65536), near % 65536
        if x >= 1 and x <= 100 and y >= 1 and y <= 60 and not walls[near] and not steps[near] then
          steps[near] = steps[here] + 1
          total = total + steps[near]
          queue[#queue + 1] = near
        end
      end
    end
  end
  return total
end

print(string.format("%.0f", main()))

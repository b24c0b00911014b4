-- `switch`: a machine of named states, and a table of numbered events.
local N = tonumber(arg and arg[1]) or 20000
local seed = 42

local function rand(n) -- 1..n
  seed = seed * 16807 % 2147483647
  return seed % n + 1
end

local function worthOf(event)
  if event == 1 then return 3
  elseif event == 2 or event == 3 then return 5
  elseif event == 4 then return 8
  elseif event == 5 then return 13
  else return 1 end
end

local function main()
  local total, states = 0, {}
  for i = 1, 300 do states[i] = "idle" end
  for _ = 1, N do
    for i = 1, 300 do
      local event, state = rand(8), states[i]
      if state == "idle" then
        if event > 2 then states[i] = "scout" end
      elseif state == "scout" then
        total = total + worthOf(event)
        if event == 1 then states[i] = "attack" end
      elseif state == "attack" then
        total = total + 2 * worthOf(event)
        if event > 6 then states[i] = "retreat" end
      elseif state == "retreat" then
        if event < 4 then states[i] = "repair" end
      else
        states[i] = "idle"
      end
    end
  end
  return total
end

print(string.format("%.0f", main()))

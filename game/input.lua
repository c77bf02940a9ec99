-- Reads a player's input. JSON's null reaches a script as the string "null".
local input = {}

function input.given(value) return value and value ~= "null" end
function input.number(value) return type(value) == "number" and value or nil end

return input

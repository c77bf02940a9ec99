-- {dx, dy} takes a step, {vx, vy} sets a velocity for each tick, and {x, y} jumps.
-- A move into a wall is refused, and counted in the player's field "bumps".
local rules = {}

-- Cells of 20 units. Three long walls have a door each, and small houses stand between them.
function rules.town(x, y)
    local column, row = math.floor(x / 20), math.floor(y / 20)
    if column < 0 or row < 0 or column > 29 or row > 29 then return true end
    if column == 7 then return row ~= 24 end
    if column == 15 then return row ~= 4 end
    if column == 23 then return row ~= 20 end
    return (column % 8 == 3 or column % 8 == 4) and row % 6 >= 4
end

-- A dead end, which is open to the west.
function rules.field(x, y)
    return x >= 240 and x < 340 and y >= 240 and y < 360 and (x >= 320 or y < 260 or y >= 340)
end

function rules.move(me, dx, dy, isWall)
    if isWall(me.x + dx, me.y + dy) or isWall(me.x + dx / 2, me.y + dy / 2) then
        me.bumps = (me.bumps or 0) + 1
    else
        me.x, me.y = me.x + dx, me.y + dy
    end
end

function rules.apply(me, input, isWall)
    if not me then return end
    if input.x then me.x, me.y = input.x, input.y end
    if input.vx then me.vx, me.vy = input.vx, input.vy end
    if input.dx then rules.move(me, input.dx, input.dy, isWall) end
end

function rules.coast(entities, isWall)
    for _, each in pairs(entities) do
        if each.vx then rules.move(each, each.vx, each.vy, isWall) end
    end
end

return rules

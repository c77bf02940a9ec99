-- The rules of demo and party: input {move_x, move_y} sets a velocity on a walled field until time is up.
local UNITS_PER_TICK, MS_PER_TICK, SPAWN_MARGIN = 4, 100, 50
local number = require("input").number

local function within(low, high, value)
    return math.max(math.min(number(value) or 0, high), low)
end

-- Defines the match's callbacks for a field of this size.
return function(width, height, duration_ms)
    function init()
        return { phase = "playing", arena_w = width, arena_h = height, elapsed_ms = 0, players = {}, _finished = false }
    end

    function join(id, match)
        local x = math.random(SPAWN_MARGIN, width - SPAWN_MARGIN)
        local y = math.random(SPAWN_MARGIN, height - SPAWN_MARGIN)
        match.players[id] = { x = x, y = y, move_x = 0, move_y = 0 }
        return match
    end

    function leave(id, match)
        match.players[id] = nil
        return match
    end

    function handle_input(id, input, match)
        local player = match.players[id]
        if player then
            player.move_x, player.move_y = within(-1, 1, input.move_x), within(-1, 1, input.move_y)
        end
        return match
    end

    function tick(match)
        for _, player in pairs(match.players) do
            for axis, wall in pairs({ x = width, y = height }) do
                player[axis] = within(0, wall, player[axis] + UNITS_PER_TICK * player["move_" .. axis])
            end
        end
        match.elapsed_ms = match.elapsed_ms + MS_PER_TICK
        match._finished = match.elapsed_ms >= duration_ms
        match._result = match._finished and { duration_ms = match.elapsed_ms, players = match.players } or nil
        return match
    end

    function get_state(_, match)
        return match
    end
end

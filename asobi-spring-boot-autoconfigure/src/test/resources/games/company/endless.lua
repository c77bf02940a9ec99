-- A match that never ends. `show` gives a player's view of its state.
return function(show)
    function init(config) return { players = {}, joins = 0 } end
    function join(player_id, state, ctx)
        state.players[player_id] = { team = ctx and ctx.team or "none" }
        state.joins = state.joins + 1
        return state
    end
    function leave(player_id, state) state.players[player_id] = nil return state end
    function handle_input(player_id, input, state) state.players[player_id].hidden = input.hide return state end
    function tick(state) return state end
    function get_state(player_id, state) return show and show(state) or state end
end

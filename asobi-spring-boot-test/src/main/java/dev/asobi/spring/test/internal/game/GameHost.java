package dev.asobi.spring.test.internal.game;

import dev.asobi.spring.test.GameFunction;
import dev.asobi.spring.test.internal.lua.LuaError;
import dev.asobi.spring.test.internal.lua.LuaVm;
import dev.asobi.spring.test.internal.net.Ids;
import dev.asobi.spring.test.internal.net.Json;
import dev.asobi.spring.test.internal.net.Limits;
import dev.asobi.spring.test.internal.net.Sessions;
import dev.asobi.spring.test.internal.time.Timers;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.NullNode;

/**
 * Hosts one server's game. It starts the scripts, and has what every match and world runs on: the server's clock, its
 * sockets, its ids and its random numbers.
 */
public final class GameHost {

    public final Game game;

    public final Timers timers;

    public final Sessions sessions;

    public final Ids ids;

    public final RandomGenerator random;

    public final Limits limits;

    public final ScriptFailures failures = new ScriptFailures();

    private final Map<String, Function<List<JsonNode>, JsonNode>> supplied = new HashMap<>();

    private final CommonApi commonApi;

    public GameHost(
            Game game,
            Timers timers,
            Sessions sessions,
            Ids ids,
            RandomGenerator random,
            Limits limits,
            CommonApi commonApi) {
        this.game = game;
        this.timers = timers;
        this.sessions = sessions;
        this.ids = ids;
        this.random = random;
        this.limits = limits;
        this.commonApi = commonApi;
    }

    /** Adds or replaces {@code game.NAME} in every script, running ones included. */
    public void supply(String name, GameFunction function) {
        this.supplied.put(name, (args) -> {
            try {
                Object result =
                        function.call(args.stream().map(JsonNode::deepCopy).toList());
                return (result != null) ? Json.tree(result) : NullNode.getInstance();
            } catch (Exception | AssertionError ex) {
                throw new LuaError("the test's game." + name + " threw " + ex);
            }
        });
    }

    /** Returns the functions that every kind of script has, to which a match or a zone adds its own. */
    public GameApi newApi(BiConsumer<String, JsonNode> broadcast) {
        return this.commonApi.create(broadcast);
    }

    /**
     * Starts a script in a sandbox of its own.
     *
     * @param api its {@code game} table, which a bot's script lacks
     * @throws ScriptCrash if the file itself fails
     */
    public Script start(ScriptFile file, @Nullable GameApi api) {
        return start(file, api, false);
    }

    /** Starts a copy that is only asked for phases, templates or zones, and cannot act on the game. */
    public Script startReadOnly(ScriptFile file, GameApi api) {
        return start(file, api, true);
    }

    private Script start(ScriptFile file, @Nullable GameApi api, boolean readOnly) {
        LuaVm vm = file.newSandbox(this.random, this.timers::epochMillis, this.timers::now);
        if (api != null) {
            api.install(vm, this.supplied, readOnly);
        }
        return new Script(this, file, vm);
    }
}

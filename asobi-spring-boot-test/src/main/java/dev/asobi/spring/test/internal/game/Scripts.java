package dev.asobi.spring.test.internal.game;

import dev.asobi.spring.test.internal.lua.LuaError;
import dev.asobi.spring.test.internal.lua.LuaVm;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.random.RandomGenerator;
import tools.jackson.databind.JsonNode;

/** Starts one server's scripts, and holds what they share: its clock, its randomness and a test's own functions. */
public final class Scripts {

    private final Map<String, Function<List<JsonNode>, JsonNode>> supplied = new HashMap<>();

    private final ScriptFailures failures = new ScriptFailures();

    private final boolean failTests;

    private final RandomGenerator random;

    private final LongSupplier epochMillis;

    private final LongSupplier uptimeMillis;

    public Scripts(Game game, RandomGenerator random, LongSupplier epochMillis, LongSupplier uptimeMillis) {
        this.failTests = !game.isBuiltIn();
        this.random = random;
        this.epochMillis = epochMillis;
        this.uptimeMillis = uptimeMillis;
    }

    public ScriptFailures failures() {
        return this.failures;
    }

    /** Adds or replaces {@code game.NAME} in every script, running ones included. */
    public void supply(String name, Function<List<JsonNode>, Callable<JsonNode>> function) {
        this.supplied.put(name, (args) -> {
            try {
                return function.apply(args).call();
            } catch (Exception | AssertionError ex) {
                throw new LuaError("the test's game." + name + " threw " + ex);
            }
        });
    }

    /** @throws ScriptCrash if the file itself fails; so do the other ways to start one */
    public Script start(ScriptFile file, GameApi api) {
        return start(file, api, false);
    }

    /** Starts a copy that is only asked for phases, templates or zones, and cannot act on the game. */
    public Script startReadOnly(ScriptFile file, GameApi api) {
        return start(file, api, true);
    }

    /** Starts a script with no {@code game} table, as a bot's is. */
    public Script startBare(ScriptFile file) {
        return new Script(this, file, newSandbox(file));
    }

    public void report(ScriptFailures.Failure failure, boolean isNews) {
        this.failures.add(failure, isNews && this.failTests);
    }

    private Script start(ScriptFile file, GameApi api, boolean readOnly) {
        LuaVm vm = newSandbox(file);
        api.install(vm, this.supplied, readOnly);
        return new Script(this, file, vm);
    }

    private LuaVm newSandbox(ScriptFile file) {
        return file.newSandbox(this.random, this.epochMillis, this.uptimeMillis);
    }
}

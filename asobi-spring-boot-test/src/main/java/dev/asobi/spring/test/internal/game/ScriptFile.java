package dev.asobi.spring.test.internal.game;

import dev.asobi.spring.test.internal.lua.LuaError;
import dev.asobi.spring.test.internal.lua.LuaFunction;
import dev.asobi.spring.test.internal.lua.LuaVm;
import java.util.EnumSet;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.random.RandomGenerator;
import java.util.regex.Pattern;

/** A script of the game, which each match, world, zone and bot runs in a sandbox of its own. */
public final class ScriptFile {

    private static final Pattern MODULE = Pattern.compile("[A-Za-z_]\\w*(\\.[A-Za-z_]\\w*)*");

    /** Stopping an endless loop takes a while, so one that has been stopped gets a much lower limit from then on. */
    private static final int RUNAWAY_DIVISOR = 100;

    final String path;

    private final GameFolder folder;

    private final Set<Callback> runaways = EnumSet.noneOf(Callback.class);

    ScriptFile(GameFolder folder, String path) {
        this.folder = folder;
        this.path = path;
    }

    /** Another script, named from this one's folder. */
    ScriptFile sibling(String name) {
        return new ScriptFile(this.folder, this.path.substring(0, this.path.lastIndexOf('/') + 1) + name);
    }

    LuaVm newSandbox(RandomGenerator random, LongSupplier epochMillis, LongSupplier uptimeMillis) {
        LuaVm vm = new LuaVm(new LuaVm.Environment(random, epochMillis, uptimeMillis, this::module));
        this.folder.presets.forEach(vm.globals()::set);
        return vm;
    }

    LuaFunction body() {
        return this.folder.compile(this.path);
    }

    long reductionsFor(Callback callback) {
        return callback.reductions() / (this.runaways.contains(callback) ? RUNAWAY_DIVISOR : 1);
    }

    void ranAway(Callback callback) {
        this.runaways.add(callback);
    }

    void forgetRunaways() {
        this.runaways.clear();
    }

    private LuaFunction module(String name) {
        if (this.path.equals(Game.CONFIG)) {
            throw new LuaError("Asobi allows no require in " + Game.CONFIG);
        }
        if (!MODULE.matcher(name).matches()) {
            throw new LuaError(
                    "cannot require '" + name + "': a module is named like lib.vectors, from the script's folder");
        }
        return sibling(name.replace('.', '/') + ".lua").body();
    }
}

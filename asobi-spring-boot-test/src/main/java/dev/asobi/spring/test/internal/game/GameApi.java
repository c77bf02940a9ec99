package dev.asobi.spring.test.internal.game;

import dev.asobi.spring.test.internal.lua.Lua;
import dev.asobi.spring.test.internal.lua.LuaFunction;
import dev.asobi.spring.test.internal.lua.LuaJson;
import dev.asobi.spring.test.internal.lua.LuaTable;
import dev.asobi.spring.test.internal.lua.LuaVm;
import dev.asobi.spring.test.internal.net.Json;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.BooleanNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.NullNode;

/** The table {@code game} of one kind of script. A misused function raises no error, but returns {@code {error = ...}}. */
public final class GameApi {

    /** The real server's functions, each of which works in the kinds of script where it applies. */
    private static final List<String> BUILT_IN = names(
            "id log broadcast send chat.send match.set_joinable bots.add bots.remove zone.spawn zone.despawn zone.apply",
            "spatial.query_radius spatial.query_rect spatial.neighbours_radius spatial.neighbours_rect",
            "spatial.nearest spatial.in_range spatial.distance terrain.get_chunk terrain.preload",
            "economy.grant economy.debit economy.balance economy.purchase notify notify_many",
            "leaderboard.submit leaderboard.top leaderboard.rank leaderboard.around",
            "storage.get storage.set storage.player_get storage.player_set");

    /** These do nothing while the server only asks a script for its phases, templates or zones. */
    private static final List<String> WRITERS = names(
            "broadcast send chat.send match.set_joinable bots.add bots.remove economy.grant economy.debit",
            "economy.purchase notify notify_many leaderboard.submit storage.set storage.player_set");

    private final List<Form> forms = new ArrayList<>();

    /**
     * Adds a function, or another form of one. The signature is a regular expression over the arguments' types: s for a
     * string, n a number, b a boolean, t a table and - nil.
     */
    public GameApi add(String name, String signature, Function<Call, JsonNode> body) {
        this.forms.add(new Form(name, signature, body));
        return this;
    }

    /** Adds a function that returns true. */
    public GameApi action(String name, String signature, Consumer<Call> action) {
        return add(name, signature, (call) -> {
            action.accept(call);
            return BooleanNode.TRUE;
        });
    }

    public static JsonNode error(String message) {
        return Json.object().put("error", message);
    }

    void install(LuaVm vm, Map<String, Function<List<JsonNode>, JsonNode>> supplied, boolean readOnly) {
        Function<String, LuaFunction> functions = (name) -> LuaFunction.of(name, (caller, args) -> {
            List<String> problems = new ArrayList<>();
            Function<Object, JsonNode> toJson = (WRITERS.contains(name) || name.startsWith("zone."))
                    ? (arg) -> LuaJson.toSentJson(caller, arg, problems::add)
                    : (arg) -> LuaJson.toJson(arg, problems::add);
            Call call = new Call(
                    name,
                    Stream.of(args)
                            .map((arg) -> (arg != Lua.NIL) ? toJson.apply(arg) : NullNode.getInstance())
                            .toList());
            // The log and the spatial functions take any value, and a message that cannot be sent spares its sender.
            if (!problems.isEmpty() && (supplied.containsKey(name) || !name.matches("log|spatial\\..*"))) {
                if (!name.matches("broadcast|send")) {
                    LuaJson.refuse(problems.get(0));
                }
                caller.warn("game." + name + " is dropped, since " + problems.get(0));
                return new Object[] {true};
            }
            JsonNode result = (readOnly && WRITERS.contains(name))
                    ? BooleanNode.FALSE
                    : supplied.containsKey(name) ? supplied.get(name).apply(call.args()) : serve(call);
            return new Object[] {result.isNull() ? Lua.NIL : LuaJson.toLua(caller, result)};
        });
        LuaTable game = namespace(vm, "", supplied, functions);
        vm.globals().set("game", game);
        BUILT_IN.forEach((name) -> {
            int dot = name.indexOf('.');
            LuaTable owner = game;
            if (dot > 0) {
                String prefix = name.substring(0, dot);
                owner = (game.get(prefix) instanceof LuaTable table)
                        ? table
                        : namespace(vm, prefix + ".", supplied, functions);
                game.set(prefix, owner);
            }
            owner.set(name.substring(dot + 1), functions.apply(name));
        });
    }

    /** A table that also finds what a test supplies after the script has started. */
    private static LuaTable namespace(
            LuaVm vm, String prefix, Map<String, ?> supplied, Function<String, LuaFunction> functions) {
        LuaTable table = new LuaTable(vm);
        table.setMetatable(new LuaTable(vm).set("__index", LuaFunction.of("game", (caller, args) -> {
            String name = prefix + args[1];
            if (supplied.containsKey(name)) {
                return new Object[] {functions.apply(name)};
            }
            boolean nested = supplied.keySet().stream().anyMatch((other) -> other.startsWith(name + "."));
            return new Object[] {nested ? namespace(vm, name + ".", supplied, functions) : Lua.NIL};
        })));
        return table;
    }

    private JsonNode serve(Call call) {
        String types = call.args().stream().map(GameApi::letterOf).collect(Collectors.joining());
        boolean known = false;
        for (Form form : this.forms) {
            if (form.name().equals(call.name())) {
                known = true;
                if (types.matches(form.signature())) {
                    return form.body().apply(call);
                }
            }
        }
        return error("game." + call.name()
                + (known ? " does not take these arguments" : " is not available in this script"));
    }

    private static String letterOf(JsonNode value) {
        return switch (value.getNodeType()) {
            case STRING -> "s";
            case NUMBER -> "n";
            case BOOLEAN -> "b";
            case NULL -> "-";
            default -> "t";
        };
    }

    private static List<String> names(String... lines) {
        return Arrays.asList(String.join(" ", lines).split(" "));
    }

    /** One call of a function. Nil is JSON's null. */
    public record Call(String name, List<JsonNode> args) {

        public JsonNode get(int index) {
            return (index < this.args.size()) ? this.args.get(index) : MissingNode.getInstance();
        }

        public String text(int index) {
            return get(index).stringValue();
        }

        double number(int index) {
            return get(index).asDouble();
        }

        Call from(int index) {
            return new Call(this.name, this.args.subList(index, this.args.size()));
        }
    }

    private record Form(String name, String signature, Function<Call, JsonNode> body) {}
}

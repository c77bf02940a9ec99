package dev.asobi.spring.test.internal.lua;

import dev.asobi.spring.test.internal.lua.Expressions.Expression;
import dev.asobi.spring.test.internal.lua.Expressions.Target;
import dev.asobi.spring.test.internal.lua.Expressions.Value;
import dev.asobi.spring.test.internal.lua.Expressions.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** Parses the statements of one function, and compiles them to lambdas. */
final class Statements {

    private static final Object[] NEXT = new Object[0];

    private static final Object[] BREAK = new Object[0];

    private static final Set<String> BLOCK_ENDS = Set.of("end", "else", "elseif", "until", Lexer.END);

    private static final Set<String> OPENING_KEYWORDS =
            Set.of("local", "function", "if", "while", "repeat", "for", "break");

    private static final String NO_GOTO =
            "Asobi's Lua has no goto and no labels: use if, or break out of a repeat ... until true";

    private final Lexer lexer;

    private final Scope scope;

    private final Expressions expressions;

    private Statements(Lexer lexer, Scope scope) {
        this.lexer = lexer;
        this.scope = scope;
        this.expressions = new Expressions(lexer, scope);
    }

    /** Compiles a function's body, up to and including the token that ends it. */
    static Prototype function(Lexer lexer, Scope scope, List<String> parameterNames, String end) {
        long id = lexer.tokenId();
        Statements compiler = new Statements(lexer, scope);
        scope.openBlock();
        int[] parameters = compiler.declare(parameterNames);
        Action body = compiler.sequence();
        scope.closeBlock();
        lexer.expect(end);
        int size = scope.size();
        boolean vararg = scope.vararg;
        int[][] captures = scope.captures.entrySet().stream()
                .map((capture) -> new int[] {capture.getKey(), capture.getValue()})
                .toArray(int[][]::new);
        return (outer) -> {
            Frame.Variable[] captured = new Frame.Variable[size];
            for (int[] capture : captures) {
                captured[capture[0]] = outer[capture[1]];
            }
            return new LuaFunction(id, captured, (vm, args) -> {
                Object[] varargs = (vararg && args.length > parameters.length)
                        ? Arrays.copyOfRange(args, parameters.length, args.length)
                        : Lua.NONE;
                Frame frame = new Frame(vm, captured.clone(), varargs);
                bind(frame, parameters, args);
                vm.budget.enter(frame);
                try {
                    Object[] outcome = body.run(frame);
                    if (outcome == BREAK) {
                        throw new LuaError("break is outside any loop").caughtAs("illegal op: 'break'");
                    }
                    return (outcome != NEXT) ? outcome : Lua.NONE;
                } finally {
                    vm.budget.leave();
                }
            });
        };
    }

    private Action block() {
        this.scope.openBlock();
        Action block = sequence();
        this.scope.closeBlock();
        return block;
    }

    private Action sequence() {
        List<Step> list = new ArrayList<>();
        int outerCost = this.expressions.takeCost();
        boolean returned = false;
        while (!returned && !BLOCK_ENDS.contains(this.lexer.peek(0).kind())) {
            if (!this.lexer.accept(";")) {
                LuaError.Position position = this.lexer.position();
                returned = this.lexer.accept("return");
                Action action = returned ? returnStatement() : statement();
                list.add(new Step(position, this.expressions.takeCost(), action));
            }
        }
        this.expressions.addCost(outerCost);
        Step[] steps = list.toArray(Step[]::new);
        return (frame) -> {
            LuaVm vm = frame.vm();
            vm.budget.spend(Budget.BLOCK);
            for (Step step : steps) {
                vm.position = step.position();
                vm.budget.spend(step.cost());
                Object[] outcome = step.action().run(frame);
                if (outcome != NEXT) {
                    return outcome;
                }
            }
            return NEXT;
        };
    }

    private Action returnStatement() {
        boolean empty = BLOCK_ENDS.contains(this.lexer.peek(0).kind()) || this.lexer.at(";");
        Values values = empty ? (frame) -> Lua.NONE : this.expressions.list(Integer.MAX_VALUE);
        this.lexer.accept(";");
        return values::of;
    }

    private Action statement() {
        String first = this.lexer.peek(0).kind();
        if (OPENING_KEYWORDS.contains(first)) {
            this.lexer.next();
        }
        return switch (first) {
            case Lexer.NAME, "(" -> callOrAssignment();
            case "local" -> local();
            case "function" -> namedFunction();
            case "if" -> conditional();
            case "while" -> whileLoop();
            case "repeat" -> repeatLoop();
            case "for" -> this.lexer.peek(1).kind().equals("=") ? numericFor() : genericFor();
            case "break" -> (frame) -> BREAK;
            case "goto", "::" -> throw new LuaError(NO_GOTO).at(this.lexer.position());
            default -> doBlock(List.of()).action();
        };
    }

    /** Luerl declares a local function's name after its body, so the function cannot call itself. */
    private Action local() {
        if (this.lexer.accept("function")) {
            String name = this.lexer.name();
            Value function = this.expressions.function(false, name);
            int slot = this.scope.declare(name);
            return simple((frame) -> frame.declare(slot, function.of(frame)));
        }
        List<String> names = new ArrayList<>();
        do {
            names.add(this.lexer.name());
            // Luerl reads an attribute such as <const>, and ignores it.
            if (this.lexer.accept("<")) {
                this.lexer.name();
                this.lexer.expect(">");
            }
        } while (this.lexer.accept(","));
        Values values = this.lexer.accept("=") ? this.expressions.list(names.size() - 1) : (frame) -> Lua.NONE;
        int[] slots = declare(names);
        return simple((frame) -> bind(frame, slots, values.of(frame)));
    }

    private Action namedFunction() {
        Expression name = this.expressions.variable(this.lexer.name());
        boolean method = false;
        while (!method && (this.lexer.at(".") || this.lexer.at(":"))) {
            method = this.lexer.next().kind().equals(":");
            name = this.expressions.field(name, this.lexer.name());
        }
        Target target = targetOf(name);
        Value function = this.expressions.function(method, "");
        return simple((frame) -> target.assign(frame, function.of(frame)));
    }

    /** Luerl evaluates the values, and then evaluates and assigns one target after another, from right to left. */
    private Action callOrAssignment() {
        Expression first = this.expressions.suffixed();
        Values call = first.values();
        if (call != null) {
            return simple(call::of);
        }
        List<Target> list = new ArrayList<>(List.of(targetOf(first)));
        while (this.lexer.accept(",")) {
            list.add(targetOf(this.expressions.suffixed()));
        }
        this.lexer.expect("=");
        Target[] targets = list.toArray(Target[]::new);
        Values source = this.expressions.list(targets.length - 1);
        return simple((frame) -> {
            Object[] values = source.of(frame);
            for (int i = targets.length - 1; i >= 0; i--) {
                targets[i].assign(frame, Lua.at(values, i));
            }
        });
    }

    private Action conditional() {
        Value condition = condition();
        this.lexer.expect("then");
        Action body = block();
        Action otherwise;
        if (this.lexer.accept("elseif")) {
            otherwise = conditional();
        } else {
            otherwise = this.lexer.accept("else") ? block() : (frame) -> NEXT;
            this.lexer.expect("end");
        }
        return (frame) -> (Lua.isTrue(condition.of(frame)) ? body : otherwise).run(frame);
    }

    private Action whileLoop() {
        Value condition = condition();
        Action body = doBlock(List.of()).action();
        return loop((frame) -> Lua.isTrue(condition.of(frame)) ? body.run(frame) : BREAK);
    }

    private Action repeatLoop() {
        this.scope.openBlock();
        Action body = sequence();
        this.lexer.expect("until");
        Value done = condition();
        this.scope.closeBlock();
        return loop((frame) -> {
            Object[] outcome = body.run(frame);
            return (outcome == NEXT && Lua.isTrue(done.of(frame))) ? BREAK : outcome;
        });
    }

    private Action numericFor() {
        String name = this.lexer.name();
        this.lexer.expect("=");
        Value start = this.expressions.value();
        this.lexer.expect(",");
        Value limit = this.expressions.value();
        Value increment = this.lexer.accept(",") ? this.expressions.value() : (frame) -> 1L;
        Body body = doBlock(List.of(name));
        return (frame) -> {
            Object[] bounds = {start.of(frame), limit.of(frame), increment.of(frame)};
            Number value = bound(bounds, 0);
            Number end = bound(bounds, 1);
            Number step = bound(bounds, 2);
            int direction = Numbers.compare(step, 0L);
            Object[] outcome = NEXT;
            while (outcome == NEXT && direction != 0 && Numbers.compare(value, end) != direction) {
                frame.declare(body.slots()[0], value);
                outcome = body.action().run(frame);
                value = Numbers.add(value, step);
            }
            return (outcome == BREAK) ? NEXT : outcome;
        };
    }

    private Action genericFor() {
        List<String> names = new ArrayList<>();
        do {
            names.add(this.lexer.name());
        } while (this.lexer.accept(","));
        this.lexer.expect("in");
        Values start = this.expressions.list(Integer.MAX_VALUE);
        Body body = doBlock(names);
        return (frame) -> {
            Object[] iterator = start.of(frame);
            Object control = Lua.at(iterator, 2);
            Object[] outcome = NEXT;
            while (outcome == NEXT) {
                Object[] values = Operators.call(frame.vm(), Lua.at(iterator, 0), Lua.at(iterator, 1), control);
                control = Lua.at(values, 0);
                bind(frame, body.slots(), values);
                outcome = Lua.isTrue(control) ? body.action().run(frame) : BREAK;
            }
            return (outcome == BREAK) ? NEXT : outcome;
        };
    }

    private Body doBlock(List<String> variables) {
        this.lexer.expect("do");
        this.scope.openBlock();
        Body body = new Body(declare(variables), sequence());
        this.scope.closeBlock();
        this.lexer.expect("end");
        return body;
    }

    private Value condition() {
        LuaError.Position position = this.lexer.position();
        int outerCost = this.expressions.takeCost();
        Value condition = this.expressions.value();
        int cost = this.expressions.takeCost();
        this.expressions.addCost(outerCost);
        return (frame) -> {
            frame.vm().position = position;
            frame.vm().budget.spend(cost);
            return condition.of(frame);
        };
    }

    private Target targetOf(Expression expression) {
        Target target = expression.target();
        if (target == null) {
            throw this.lexer.unexpected();
        }
        return target;
    }

    private int[] declare(List<String> names) {
        return names.stream().mapToInt(this.scope::declare).toArray();
    }

    private static Action loop(Action iteration) {
        return (frame) -> {
            Object[] outcome = NEXT;
            while (outcome == NEXT) {
                outcome = iteration.run(frame);
            }
            return (outcome == BREAK) ? NEXT : outcome;
        };
    }

    private static void bind(Frame frame, int[] slots, Object[] values) {
        for (int i = 0; i < slots.length; i++) {
            frame.declare(slots[i], Lua.at(values, i));
        }
    }

    private static Number bound(Object[] bounds, int index) {
        Number number = Numbers.of(bounds[index]);
        if (number == null) {
            throw new LuaError("a for loop needs numbers, but has a " + Lua.typeOf(bounds[index]) + " value")
                    .caughtAsBadArgument("loop", bounds);
        }
        return number;
    }

    private static Action simple(Consumer<Frame> effect) {
        return (frame) -> {
            effect.accept(frame);
            return NEXT;
        };
    }

    /** A compiled function, which becomes a closure when it is given the variables around it. */
    @FunctionalInterface
    interface Prototype {

        LuaFunction instantiate(Frame.Variable[] outer);
    }

    /** Gives {@code NEXT} to go on, {@code BREAK} to leave a loop, or else the values that its function returns. */
    @FunctionalInterface
    private interface Action {

        Object[] run(Frame frame);
    }

    private record Step(LuaError.Position position, int cost, Action action) {}

    /** A block, and the slots of its loop variables. */
    @SuppressWarnings("ArrayRecordComponent")
    private record Body(int[] slots, Action action) {}
}

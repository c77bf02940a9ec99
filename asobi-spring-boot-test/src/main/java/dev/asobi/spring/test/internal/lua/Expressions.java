package dev.asobi.spring.test.internal.lua;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Parses expressions, and compiles them to lambdas. */
final class Expressions {

    /** The binary operators, from the loosest to the tightest. */
    private static final List<Set<String>> LEVELS = Stream.of(
                    "or", "and", "< > <= >= ~= ==", "|", "~", "&", "<< >>", "..", "+ -", "* / // %", "^")
            .map((level) -> Set.of(level.split(" ")))
            .toList();

    private static final String UNNAMED = "(...)";

    private final Lexer lexer;

    private final Scope scope;

    private int cost;

    Expressions(Lexer lexer, Scope scope) {
        this.lexer = lexer;
        this.scope = scope;
    }

    /** Returns the {@link Budget} cost of what has been compiled since the last time. */
    int takeCost() {
        int taken = this.cost;
        this.cost = 0;
        return taken;
    }

    void addCost(int more) {
        this.cost += more;
    }

    Value value() {
        return binary(0).value();
    }

    /** A list of expressions. The last gives all its values, unless there are more expressions than the limit. */
    Values list(int limit) {
        List<Expression> all = new ArrayList<>();
        do {
            all.add(binary(0));
        } while (this.lexer.accept(","));
        Values tail = (all.size() <= limit) ? all.get(all.size() - 1).values() : null;
        Value[] head = all.stream()
                .limit(all.size() - ((tail != null) ? 1L : 0L))
                .map(Expression::value)
                .toArray(Value[]::new);
        if (tail != null && head.length == 0) {
            return tail;
        }
        return (frame) -> {
            Object[] values = new Object[head.length];
            for (int i = 0; i < values.length; i++) {
                values[i] = head[i].of(frame);
            }
            return (tail != null) ? join(values, tail.of(frame)) : values;
        };
    }

    /** A name or parentheses, with any fields, indexes and calls after it. */
    Expression suffixed() {
        Expression expression;
        if (this.lexer.accept("(")) {
            expression = Expression.of(value());
            this.lexer.expect(")");
        } else {
            expression = variable(this.lexer.name());
        }
        while (true) {
            if (this.lexer.accept(".")) {
                expression = field(expression, this.lexer.name());
            } else if (this.lexer.accept("[")) {
                Expression key = binary(0);
                this.lexer.expect("]");
                expression = index(expression, key.value(), "[" + key.name() + "]");
            } else if (this.lexer.accept(":")) {
                expression = methodCall(expression, this.lexer.name());
            } else if (this.lexer.at("(") || this.lexer.at("{") || atString()) {
                expression = functionCall(expression);
            } else {
                return expression;
            }
        }
    }

    Expression variable(String name) {
        this.scope.use(name);
        Scope.Local local = this.scope.resolve(name);
        if (local == null) {
            this.cost += Budget.INDEX;
            return new Expression(
                    name,
                    (frame) -> Operators.index(frame.vm(), frame.vm().globals(), name, "_G"),
                    null,
                    (frame, value) -> Operators.assign(frame.vm(), frame.vm().globals(), name, value, "_G"));
        }
        this.cost += Budget.OPERAND;
        int slot = local.slot();
        if (!local.captured()) {
            return new Expression(name, (frame) -> frame.get(slot), null, (frame, value) -> frame.set(slot, value));
        }
        return new Expression(
                name,
                (frame) -> frame.get(reachableSlot(local, name)),
                null,
                (frame, value) -> frame.set(reachableSlot(local, name), value));
    }

    Expression field(Expression owner, String name) {
        return index(owner, (frame) -> name, "." + name);
    }

    /** The parameters and the body. */
    Value function(boolean method, String localName) {
        List<String> parameters = new ArrayList<>(method ? List.of("self") : List.of());
        boolean vararg = false;
        this.lexer.expect("(");
        if (!this.lexer.at(")")) {
            do {
                vararg = this.lexer.accept("...");
                if (!vararg) {
                    parameters.add(this.lexer.name());
                }
            } while (!vararg && this.lexer.accept(","));
        }
        this.lexer.expect(")");
        Scope inner = new Scope(this.scope, vararg, localName);
        Statements.Prototype prototype = Statements.function(this.lexer, inner, parameters, "end");
        int words = inner.captures.isEmpty() ? 0 : Budget.CLOSURE_WORDS;
        return (frame) -> {
            frame.vm().budget.allocate(words);
            return prototype.instantiate(frame.slots());
        };
    }

    private Expression binary(int lowestLevel) {
        Expression left = unary();
        int level = levelOf(this.lexer.peek(0).kind());
        while (level >= lowestLevel) {
            String symbol = this.lexer.next().kind();
            if (symbol.equals("and") || symbol.equals("or")) {
                left = logical(left, symbol.equals("or"), level);
            } else {
                Value a = left.value();
                Value b = binary((symbol.equals("..") || symbol.equals("^")) ? level : level + 1)
                        .value();
                Operators.Binary operator = Operators.binary(symbol);
                this.cost += Budget.OPERATOR;
                left = Expression.of((frame) -> operator.apply(frame.vm(), a.of(frame), b.of(frame)));
            }
            level = levelOf(this.lexer.peek(0).kind());
        }
        return left;
    }

    /** At the end of a list, Luerl's {@code and} and {@code or} give all the values of the operand that they choose. */
    private Expression logical(Expression left, boolean or, int level) {
        int outerCost = takeCost();
        Expression right = binary(level + 1);
        int rightCost = takeCost();
        addCost(outerCost + Budget.OPERAND);
        Value single = (frame) -> {
            Object value = left.value().of(frame);
            if (Lua.isTrue(value) == or) {
                return value;
            }
            frame.vm().budget.spend(rightCost);
            return right.value().of(frame);
        };
        Values all = (frame) -> {
            Object[] values = left.all(frame);
            if (Lua.isTrue(Lua.at(values, 0)) == or) {
                return values;
            }
            frame.vm().budget.spend(rightCost);
            return right.all(frame);
        };
        return new Expression(UNNAMED, single, (left.values() != null || right.values() != null) ? all : null, null);
    }

    /** Luerl gives the unary {@code ~} the precedence of the binary one, so {@code ~a & b} is {@code ~(a & b)}. */
    private Expression unary() {
        String symbol = this.lexer.peek(0).kind();
        if (!Set.of("not", "#", "-", "~").contains(symbol)) {
            return primary();
        }
        this.lexer.next();
        Value operand = binary(levelOf(symbol.equals("~") ? "&" : "^")).value();
        this.cost += Budget.OPERATOR;
        return Expression.of(
                switch (symbol) {
                    case "not" -> (frame) -> !Lua.isTrue(operand.of(frame));
                    case "#" -> (frame) -> Operators.length(frame.vm(), operand.of(frame));
                    case "-" -> (frame) -> Operators.negate(frame.vm(), operand.of(frame));
                    default -> (frame) -> Operators.complement(frame.vm(), operand.of(frame));
                });
    }

    private Expression primary() {
        if (this.lexer.at("...")) {
            if (!this.scope.vararg) {
                throw this.lexer.unexpected();
            }
            this.lexer.next();
            return Expression.ofAll(UNNAMED, Frame::varargs);
        }
        if (this.lexer.accept("function")) {
            return Expression.of(function(false, ""));
        }
        if (this.lexer.at("{")) {
            return Expression.of(table());
        }
        Object constant = switch (this.lexer.peek(0).kind()) {
            case "nil" -> Lua.NIL;
            case "true" -> true;
            case "false" -> false;
            case Lexer.LITERAL -> this.lexer.peek(0).value();
            default -> null;
        };
        if (constant == null) {
            return suffixed();
        }
        this.lexer.next();
        this.cost += Budget.OPERAND;
        return new Expression(Lua.textOf(LuaError.show(constant)), (frame) -> constant, null, null);
    }

    private Expression index(Expression owner, Value key, String suffix) {
        Value table = owner.value();
        String name = owner.name();
        this.cost += Budget.INDEX;
        return new Expression(
                name + suffix,
                (frame) -> Operators.index(frame.vm(), table.of(frame), key.of(frame), name),
                null,
                (frame, value) -> Operators.assign(frame.vm(), table.of(frame), key.of(frame), value, name));
    }

    private Expression functionCall(Expression callee) {
        LuaError.Position position = this.lexer.position();
        Value function = callee.value();
        Values args = arguments();
        String name = callee.name();
        String hint = this.scope.isInsideLocalFunction(name)
                ? LuaError.differs(
                        "a local function cannot call itself",
                        "write 'local " + name + "' and then '" + name + " = function(...)'")
                : BaseLibrary.hintForMissing(name);
        return Expression.ofAll(
                name + "()", (frame) -> call(frame.vm(), position, name, hint, function.of(frame), args.of(frame)));
    }

    /** Luerl looks the method up after it has evaluated the arguments. */
    private Expression methodCall(Expression owner, String method) {
        LuaError.Position position = this.lexer.position();
        Values args = arguments();
        String name = owner.name() + ":" + method;
        this.scope.use(method);
        this.cost += Budget.INDEX;
        return Expression.ofAll(name + "()", (frame) -> {
            Object self = owner.value().of(frame);
            Object[] all = Operators.prepend(self, args.of(frame));
            return call(frame.vm(), position, name, "", Operators.method(frame.vm(), self, method, owner.name()), all);
        });
    }

    private Values arguments() {
        if (this.lexer.at("{") || atString()) {
            return primary()::all;
        }
        this.lexer.expect("(");
        Values values = this.lexer.at(")") ? (frame) -> Lua.NONE : list(Integer.MAX_VALUE);
        this.lexer.expect(")");
        return values;
    }

    private Value table() {
        List<Field> list = new ArrayList<>();
        long index = 1;
        this.lexer.expect("{");
        while (!this.lexer.accept("}")) {
            Value key = key();
            Expression item = binary(0);
            if (!this.lexer.accept(",") && !this.lexer.accept(";") && !this.lexer.at("}")) {
                throw this.lexer.unexpected();
            }
            Value value = item.value();
            Long start = index;
            if (key != null) {
                list.add((frame, table) -> table.initialise(key.of(frame), value.of(frame)));
            } else if (item.values() != null && this.lexer.at("}")) {
                list.add((frame, table) -> table.initialiseFrom(start, item.all(frame)));
            } else {
                list.add((frame, table) -> table.initialise(start, value.of(frame)));
                index++;
            }
        }
        Field[] fields = list.toArray(Field[]::new);
        this.cost += Budget.OPERATOR + Budget.INDEX * fields.length;
        return (frame) -> {
            LuaTable table = new LuaTable(frame.vm());
            for (Field field : fields) {
                field.addTo(frame, table);
            }
            return table;
        };
    }

    /** Reads a field's key and its {@code =}, if it has one. */
    private @Nullable Value key() {
        Value key = null;
        if (this.lexer.accept("[")) {
            key = value();
            this.lexer.expect("]");
            this.lexer.expect("=");
        } else if (this.lexer.at(Lexer.NAME) && this.lexer.peek(1).kind().equals("=")) {
            String name = this.lexer.name();
            key = (frame) -> name;
            this.lexer.next();
        }
        return key;
    }

    private boolean atString() {
        return this.lexer.at(Lexer.LITERAL) && this.lexer.peek(0).value() instanceof String;
    }

    private static int levelOf(String symbol) {
        int level = LEVELS.size() - 1;
        while (level >= 0 && !LEVELS.get(level).contains(symbol)) {
            level--;
        }
        return level;
    }

    private static int reachableSlot(Scope.Local local, String name) {
        if (!local.reachable().contains(name)) {
            throw LuaError.fatal("cannot reach the outer " + name
                    + LuaError.differs(
                            "a function loses an outer local if the block that uses it declares the same name",
                            "rename the inner " + name));
        }
        return local.slot();
    }

    private static Object[] call(
            LuaVm vm, LuaError.Position position, String name, String hint, Object function, Object[] args) {
        vm.position = position;
        if (function == Lua.NIL) {
            throw new LuaError("cannot call " + name + ", which is nil" + hint).caughtAs("undefined function nil");
        }
        Object[] results = Operators.call(vm, function, args);
        vm.position = position;
        return results;
    }

    private static Object[] join(Object[] head, Object[] tail) {
        Object[] all = Arrays.copyOf(head, head.length + tail.length);
        System.arraycopy(tail, 0, all, head.length, tail.length);
        return all;
    }

    /**
     * A compiled expression.
     *
     * @param name what a message calls it, such as {@code state.players[id]}
     * @param values present if it can have any number of values
     * @param target present if it can be assigned to
     */
    record Expression(
            String name,
            Value value,
            @Nullable Values values,
            @Nullable Target target) {

        static Expression of(Value value) {
            return new Expression(UNNAMED, value, null, null);
        }

        static Expression ofAll(String name, Values values) {
            return new Expression(name, (frame) -> Lua.at(values.of(frame), 0), values, null);
        }

        Object[] all(Frame frame) {
            return (this.values != null) ? this.values.of(frame) : new Object[] {this.value.of(frame)};
        }
    }

    /** Gives one value. */
    @FunctionalInterface
    interface Value {

        Object of(Frame frame);
    }

    /** Gives any number of values. */
    @FunctionalInterface
    interface Values {

        Object[] of(Frame frame);
    }

    /** The left side of an assignment. */
    @FunctionalInterface
    interface Target {

        void assign(Frame frame, Object value);
    }

    @FunctionalInterface
    private interface Field {

        void addTo(Frame frame, LuaTable table);
    }
}

package dev.asobi.spring.test.internal.lua;

import java.util.Arrays;
import java.util.List;
import org.classdump.luna.parser.ast.BinaryOperationExpr;
import org.classdump.luna.parser.ast.BooleanLiteral;
import org.classdump.luna.parser.ast.CallExpr;
import org.classdump.luna.parser.ast.Expr;
import org.classdump.luna.parser.ast.FunctionDefExpr;
import org.classdump.luna.parser.ast.IndexExpr;
import org.classdump.luna.parser.ast.Literal;
import org.classdump.luna.parser.ast.LiteralExpr;
import org.classdump.luna.parser.ast.MultiExpr;
import org.classdump.luna.parser.ast.Numeral;
import org.classdump.luna.parser.ast.Operator;
import org.classdump.luna.parser.ast.ParenExpr;
import org.classdump.luna.parser.ast.StringLiteral;
import org.classdump.luna.parser.ast.TableConstructorExpr;
import org.classdump.luna.parser.ast.UnaryOperationExpr;
import org.classdump.luna.parser.ast.VarExpr;

/** Turns the syntax of expressions into lambdas that evaluate them. */
final class Expressions {

    private final Scope scope;

    Expressions(Scope scope) {
        this.scope = scope;
    }

    Value value(Expr expr) {
        if (expr instanceof LiteralExpr literal) {
            Object constant = constant(literal.value());
            return (frame) -> constant;
        }
        if (expr instanceof VarExpr variable) {
            String name = variable.name().value().intern();
            int slot = this.scope.resolve(name);
            return (slot != Scope.GLOBAL)
                    ? (frame) -> frame.get(slot)
                    : (frame) -> Operators.index(frame.vm(), frame.vm().globals(), name, "_G");
        }
        if (expr instanceof IndexExpr index) {
            Value target = value(index.object());
            Value key = value(index.key());
            String name = nameOf(index.object());
            return (frame) -> Operators.index(frame.vm(), target.of(frame), key.of(frame), name);
        }
        if (expr instanceof BinaryOperationExpr operation) {
            return binary(operation.op(), value(operation.left()), value(operation.right()));
        }
        if (expr instanceof UnaryOperationExpr operation) {
            return unary(operation.op(), value(operation.arg()));
        }
        if (expr instanceof TableConstructorExpr table) {
            return table(table.fields());
        }
        if (expr instanceof FunctionDefExpr function) {
            Statements.Closure closure =
                    Statements.function(new Scope(this.scope.file, this.scope), function.params(), function.block());
            return (frame) -> new LuaFunction(frame.vm().nextSerial(), closure.over(frame.slots()));
        }
        Values values = multiple((expr instanceof ParenExpr paren) ? paren.multiExpr() : (MultiExpr) expr);
        return (frame) -> Lua.at(values.of(frame), 0);
    }

    /** A list of expressions, whose last may give any number of values. */
    Values values(List<Expr> exprs) {
        int last = exprs.size() - 1;
        if (last >= 0 && exprs.get(last) instanceof MultiExpr open) {
            Values head = singles(exprs.subList(0, last));
            Values tail = multiple(open);
            return (last == 0) ? tail : (frame) -> join(head.of(frame), tail.of(frame));
        }
        return singles(exprs);
    }

    Values multiple(MultiExpr expr) {
        LuaError.Position position = new LuaError.Position(this.scope.file, expr.line());
        if (expr instanceof CallExpr.FunctionCallExpr call) {
            Value function = value(call.fn());
            Values args = values(call.args());
            String name = nameOf(call.fn());
            return (frame) -> call(frame.vm(), position, name, function.of(frame), args.of(frame));
        }
        if (expr instanceof CallExpr.MethodCallExpr call) {
            Value target = value(call.target());
            Values args = values(call.args());
            String method = call.methodName().value().intern();
            String owner = nameOf(call.target());
            String name = owner + ":" + method;
            return (frame) -> {
                Object self = target.of(frame);
                Object function = Operators.index(frame.vm(), self, method, owner);
                return call(frame.vm(), position, name, function, Operators.prepend(self, args.of(frame)));
            };
        }
        return Frame::varargs;
    }

    /** What a message calls an expression, such as {@code state.players[id]}. */
    static String nameOf(Expr expr) {
        if (expr instanceof VarExpr variable) {
            return variable.name().value();
        }
        if (expr instanceof IndexExpr index) {
            return nameOf(index.object())
                    + ((index.key() instanceof LiteralExpr key && key.value() instanceof StringLiteral field)
                            ? "." + Lua.textOf(LuaSource.valueOf(field))
                            : "[" + nameOf(index.key()) + "]");
        }
        if (expr instanceof LiteralExpr literal && literal.value() instanceof Numeral number) {
            return constant(number).toString();
        }
        return (expr instanceof CallExpr.FunctionCallExpr call) ? nameOf(call.fn()) + "()" : "(...)";
    }

    private static Object[] call(LuaVm vm, LuaError.Position position, String name, Object function, Object[] args) {
        vm.position = position;
        if (function == Lua.NIL) {
            throw new LuaError("cannot call " + name + ", which is nil");
        }
        Object[] results = Operators.call(vm, function, args);
        vm.position = position;
        return results;
    }

    private Values singles(List<Expr> exprs) {
        Value[] parts = exprs.stream().map(this::value).toArray(Value[]::new);
        return (frame) -> {
            Object[] values = new Object[parts.length];
            for (int i = 0; i < values.length; i++) {
                values[i] = parts[i].of(frame);
            }
            return values;
        };
    }

    private Value table(List<TableConstructorExpr.FieldInitialiser> fields) {
        Field[] parts = new Field[fields.size()];
        long index = 1;
        for (int i = 0; i < parts.length; i++) {
            TableConstructorExpr.FieldInitialiser field = fields.get(i);
            long start = index;
            if (field.key() == null && i == parts.length - 1 && field.value() instanceof MultiExpr open) {
                Values rest = multiple(open);
                parts[i] = (frame, table) -> TableLibrary.fill(table, start, rest.of(frame));
            } else {
                Value key = (field.key() != null) ? value(field.key()) : (frame) -> start;
                Value value = value(field.value());
                parts[i] = (frame, table) -> table.set(key.of(frame), value.of(frame));
                index += (field.key() != null) ? 0 : 1;
            }
        }
        return (frame) -> {
            LuaTable table = new LuaTable(frame.vm());
            frame.vm().spend(1 + parts.length);
            for (Field part : parts) {
                part.addTo(frame, table);
            }
            return table;
        };
    }

    private static Value unary(Operator.Unary op, Value operand) {
        Operators.Binary operator = switch (op) {
            case NOT -> (vm, a, same) -> !Lua.isTrue(a);
            case LEN -> (vm, a, same) -> Operators.length(vm, a);
            case UNM -> Operators.arithmetic("__unm", (a, same) -> -a, (a, same) -> -a);
            case BNOT -> Operators.bitwise("__bnot", (a, same) -> ~a);
        };
        return (frame) -> {
            Object value = operand.of(frame);
            return operator.apply(frame.vm(), value, value);
        };
    }

    private static Value binary(Operator.Binary op, Value left, Value right) {
        if (op == Operator.Binary.AND || op == Operator.Binary.OR) {
            return (frame) -> {
                Object value = left.of(frame);
                return (Lua.isTrue(value) == (op == Operator.Binary.OR)) ? value : right.of(frame);
            };
        }
        Operators.Binary operator = switch (op) {
            case ADD -> Operators.arithmetic("__add", Long::sum, Double::sum);
            case SUB -> Operators.arithmetic("__sub", (a, b) -> a - b, (a, b) -> a - b);
            case MUL -> Operators.arithmetic("__mul", (a, b) -> a * b, (a, b) -> a * b);
            case DIV -> Operators.arithmetic("__div", null, (a, b) -> a / b);
            case POW -> Operators.arithmetic("__pow", null, StrictMath::pow);
            case IDIV -> Operators.arithmetic("__idiv", Operators::divide, (a, b) -> Math.floor(a / b));
            case MOD -> Operators.arithmetic("__mod", Operators::modulo, (a, b) -> a - Math.floor(a / b) * b);
            case BAND -> Operators.bitwise("__band", (a, b) -> a & b);
            case BOR -> Operators.bitwise("__bor", (a, b) -> a | b);
            case BXOR -> Operators.bitwise("__bxor", (a, b) -> a ^ b);
            case SHL -> Operators.bitwise("__shl", Operators::shiftLeft);
            case SHR -> Operators.bitwise("__shr", (a, b) -> Operators.shiftLeft(a, -b));
            case CONCAT -> Operators::concat;
            case EQ -> Operators::equal;
            case NEQ -> (vm, a, b) -> !Operators.equal(vm, a, b);
            case LT, LE -> (vm, a, b) -> Operators.less(vm, a, b, op == Operator.Binary.LE);
            default -> (vm, a, b) -> Operators.less(vm, b, a, op == Operator.Binary.GE);
        };
        return (frame) -> operator.apply(frame.vm(), left.of(frame), right.of(frame));
    }

    private static Object constant(Literal literal) {
        if (literal instanceof StringLiteral text) {
            return LuaSource.valueOf(text);
        }
        if (literal instanceof Numeral.IntegerNumeral number) {
            return number.value();
        }
        if (literal instanceof Numeral.FloatNumeral number) {
            return number.value();
        }
        return (literal instanceof BooleanLiteral truth) ? truth.value() : Lua.NIL;
    }

    private static Object[] join(Object[] head, Object[] tail) {
        Object[] all = Arrays.copyOf(head, head.length + tail.length);
        System.arraycopy(tail, 0, all, head.length, tail.length);
        return all;
    }

    /** An expression with one value. */
    @FunctionalInterface
    interface Value {

        Object of(Frame frame);
    }

    /** Expressions with any number of values. */
    @FunctionalInterface
    interface Values {

        Object[] of(Frame frame);
    }

    @FunctionalInterface
    private interface Field {

        void addTo(Frame frame, LuaTable table);
    }
}

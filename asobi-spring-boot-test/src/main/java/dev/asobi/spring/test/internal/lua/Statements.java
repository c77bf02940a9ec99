package dev.asobi.spring.test.internal.lua;

import dev.asobi.spring.test.internal.lua.Expressions.Value;
import dev.asobi.spring.test.internal.lua.Expressions.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.classdump.luna.parser.ast.AssignStatement;
import org.classdump.luna.parser.ast.Block;
import org.classdump.luna.parser.ast.BreakStatement;
import org.classdump.luna.parser.ast.CallStatement;
import org.classdump.luna.parser.ast.ConditionalBlock;
import org.classdump.luna.parser.ast.DoStatement;
import org.classdump.luna.parser.ast.FunctionDefExpr;
import org.classdump.luna.parser.ast.GenericForStatement;
import org.classdump.luna.parser.ast.IfStatement;
import org.classdump.luna.parser.ast.IndexExpr;
import org.classdump.luna.parser.ast.LValueExpr;
import org.classdump.luna.parser.ast.LocalDeclStatement;
import org.classdump.luna.parser.ast.Name;
import org.classdump.luna.parser.ast.NumericForStatement;
import org.classdump.luna.parser.ast.RepeatUntilStatement;
import org.classdump.luna.parser.ast.ReturnStatement;
import org.classdump.luna.parser.ast.Statement;
import org.classdump.luna.parser.ast.VarExpr;
import org.classdump.luna.parser.ast.WhileStatement;

/** Turns the syntax of statements into lambdas that run them. */
final class Statements {

    private static final Object[] NEXT = new Object[0];

    private static final Object[] BREAK = new Object[0];

    private final Scope scope;

    private final Expressions expressions;

    private int loops;

    private Statements(Scope scope) {
        this.scope = scope;
        this.expressions = new Expressions(scope);
    }

    static Closure function(Scope scope, FunctionDefExpr.Params params, Block block) {
        Statements compiler = new Statements(scope);
        int[] parameters = compiler.declare(params.names());
        Action body = compiler.sequence(block);
        int size = scope.size();
        Scope.Capture[] captures = scope.captures.toArray(Scope.Capture[]::new);
        return (outer) -> {
            Frame.Variable[] captured = new Frame.Variable[size];
            for (Scope.Capture capture : captures) {
                captured[capture.slot()] = outer[capture.outerSlot()];
            }
            return (vm, args) -> {
                Object[] varargs = (params.isVararg() && args.length > parameters.length)
                        ? Arrays.copyOfRange(args, parameters.length, args.length)
                        : Lua.NONE;
                Frame frame = new Frame(vm, captured.clone(), varargs);
                bind(frame, parameters, args);
                Object[] outcome = body.run(frame);
                return (outcome != NEXT) ? outcome : Lua.NONE;
            };
        };
    }

    private Action block(Block block) {
        return this.scope.inBlock(() -> sequence(block));
    }

    private Action sequence(Block block) {
        List<Statement> statements = new ArrayList<>(block.statements());
        if (block.returnStatement() != null) {
            statements.add(block.returnStatement());
        }
        Action[] actions = statements.stream().map(this::statement).toArray(Action[]::new);
        LuaError.Position[] positions =
                statements.stream().map((statement) -> at(statement.line())).toArray(LuaError.Position[]::new);
        return (frame) -> {
            frame.vm().spend(1 + actions.length);
            for (int i = 0; i < actions.length; i++) {
                frame.vm().position = positions[i];
                Object[] outcome = actions[i].run(frame);
                if (outcome != NEXT) {
                    return outcome;
                }
            }
            return NEXT;
        };
    }

    private Action statement(Statement statement) {
        if (statement instanceof LocalDeclStatement local) {
            Values values = this.expressions.values(local.initialisers());
            int[] slots = declare(local.names());
            return simple((frame) -> bind(frame, slots, values.of(frame)));
        }
        if (statement instanceof AssignStatement assignment) {
            return assignment(assignment);
        }
        if (statement instanceof CallStatement call) {
            return simple(this.expressions.multiple(call.callExpr())::of);
        }
        if (statement instanceof ReturnStatement exit) {
            return this.expressions.values(exit.exprs())::of;
        }
        if (statement instanceof IfStatement choice) {
            Action otherwise = (choice.elseBlock() != null) ? block(choice.elseBlock()) : (frame) -> NEXT;
            for (int i = choice.elifs().size() - 1; i >= 0; i--) {
                otherwise = branch(choice.elifs().get(i), otherwise);
            }
            return branch(choice.main(), otherwise);
        }
        if (statement instanceof DoStatement inner) {
            return block(inner.block());
        }
        if (statement instanceof BreakStatement) {
            if (this.loops == 0) {
                throw new LuaError("syntax error: break is outside any loop").at(at(statement.line()));
            }
            return (frame) -> BREAK;
        }
        this.loops++;
        Action loop = this.scope.inBlock(() -> loop(statement));
        this.loops--;
        return loop;
    }

    private Action loop(Statement statement) {
        if (statement instanceof WhileStatement loop) {
            Action turn = branch(new ConditionalBlock(loop.condition(), loop.block()), (frame) -> BREAK);
            return (frame) -> repeat(frame, turn);
        }
        if (statement instanceof RepeatUntilStatement loop) {
            Action body = sequence(loop.block());
            Value done = this.expressions.value(loop.condition());
            return (outer) -> repeat(outer, (frame) -> {
                Object[] outcome = body.run(frame);
                return (outcome == NEXT && Lua.isTrue(done.of(frame))) ? BREAK : outcome;
            });
        }
        if (statement instanceof NumericForStatement loop) {
            return numericFor(loop);
        }
        if (statement instanceof GenericForStatement loop) {
            return genericFor(loop);
        }
        throw new LuaError("Asobi's Lua has no goto and no labels").at(at(statement.line()));
    }

    private Action branch(ConditionalBlock branch, Action otherwise) {
        Value condition = this.expressions.value(branch.condition());
        LuaError.Position position = at(branch.condition().line());
        Action body = block(branch.block());
        return (frame) -> {
            frame.vm().position = position;
            return (Lua.isTrue(condition.of(frame)) ? body : otherwise).run(frame);
        };
    }

    private Action numericFor(NumericForStatement loop) {
        Value start = this.expressions.value(loop.init());
        Value limit = this.expressions.value(loop.limit());
        Value increment = (loop.step() != null) ? this.expressions.value(loop.step()) : (frame) -> 1L;
        int slot = this.scope.declare(loop.name().value());
        Action body = sequence(loop.block());
        return (frame) -> {
            Number value = bound(start.of(frame));
            Number end = bound(limit.of(frame));
            Number step = bound(increment.of(frame));
            int direction = Operators.compare(step, 0L);
            Object[] outcome = NEXT;
            while (outcome == NEXT && direction != 0 && Operators.compare(value, end) != direction) {
                frame.declare(slot, value);
                outcome = body.run(frame);
                value = (value instanceof Long a && step instanceof Long b)
                        ? (Number) (a + b)
                        : (Number) (value.doubleValue() + step.doubleValue());
            }
            return (outcome == BREAK) ? NEXT : outcome;
        };
    }

    private Action genericFor(GenericForStatement loop) {
        Values start = this.expressions.values(loop.exprs());
        int[] slots = declare(loop.names());
        Action body = sequence(loop.block());
        return (frame) -> {
            Object[] iterator = start.of(frame);
            Object control = Lua.at(iterator, 2);
            Object[] outcome = NEXT;
            while (outcome == NEXT) {
                Object[] values = Operators.call(frame.vm(), Lua.at(iterator, 0), Lua.at(iterator, 1), control);
                control = Lua.at(values, 0);
                bind(frame, slots, values);
                outcome = Lua.isTrue(control) ? body.run(frame) : BREAK;
            }
            return (outcome == BREAK) ? NEXT : outcome;
        };
    }

    /** All that the statement reads is read before anything is written. */
    private Action assignment(AssignStatement assignment) {
        List<Function<Frame, Consumer<Object>>> targets =
                assignment.vars().stream().map(this::target).toList();
        Values source = this.expressions.values(assignment.exprs());
        return simple((frame) -> {
            Object[] values = source.of(frame);
            List<Consumer<Object>> places = new ArrayList<>(targets.size());
            for (Function<Frame, Consumer<Object>> target : targets) {
                places.add(target.apply(frame));
            }
            for (int i = 0; i < places.size(); i++) {
                places.get(i).accept(Lua.at(values, i));
            }
        });
    }

    private Function<Frame, Consumer<Object>> target(LValueExpr target) {
        if (target instanceof IndexExpr index) {
            Value tableOf = this.expressions.value(index.object());
            Value keyOf = this.expressions.value(index.key());
            String name = Expressions.nameOf(index.object());
            return (frame) -> {
                Object table = tableOf.of(frame);
                Object key = keyOf.of(frame);
                return (value) -> Operators.assign(frame.vm(), table, key, value, name);
            };
        }
        String name = ((VarExpr) target).name().value().intern();
        int slot = this.scope.resolve(name);
        return (slot != Scope.GLOBAL)
                ? (frame) -> (value) -> frame.set(slot, value)
                : (frame) -> (value) -> Operators.assign(frame.vm(), frame.vm().globals(), name, value, "_G");
    }

    private int[] declare(List<Name> names) {
        return names.stream().map(Name::value).mapToInt(this.scope::declare).toArray();
    }

    private LuaError.Position at(int line) {
        return new LuaError.Position(this.scope.file, line);
    }

    private static Object[] repeat(Frame frame, Action turn) {
        Object[] outcome = NEXT;
        while (outcome == NEXT) {
            outcome = turn.run(frame);
        }
        return (outcome == BREAK) ? NEXT : outcome;
    }

    private static void bind(Frame frame, int[] slots, Object[] values) {
        for (int i = 0; i < slots.length; i++) {
            frame.declare(slots[i], Lua.at(values, i));
        }
    }

    private static Number bound(Object value) {
        Number number = Lua.numberOf(value);
        if (number == null) {
            throw new LuaError("a for loop needs numbers, but has a " + Lua.typeOf(value) + " value");
        }
        return number;
    }

    private static Action simple(Consumer<Frame> effect) {
        return (frame) -> {
            effect.accept(frame);
            return NEXT;
        };
    }

    /** A compiled function, yet to be given the variables around it. */
    @FunctionalInterface
    interface Closure {

        LuaFunction.Body over(Frame.Variable[] outer);
    }

    /** Gives {@code NEXT} to go on, {@code BREAK} to leave a loop, or else the values that its function returns. */
    @FunctionalInterface
    private interface Action {

        Object[] run(Frame frame);
    }
}

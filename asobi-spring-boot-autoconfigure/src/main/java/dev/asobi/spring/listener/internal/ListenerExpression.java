package dev.asobi.spring.listener.internal;

import dev.asobi.spring.client.internal.dispatch.Delivery;
import dev.asobi.spring.listener.internal.Argument.Source;
import java.lang.reflect.Method;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.context.expression.BeanFactoryResolver;
import org.springframework.core.DefaultParameterNameDiscoverer;
import org.springframework.expression.ParseException;
import org.springframework.expression.spel.SpelNode;
import org.springframework.expression.spel.ast.BeanReference;
import org.springframework.expression.spel.ast.VariableReference;
import org.springframework.expression.spel.standard.SpelExpression;
import org.springframework.expression.spel.standard.SpelExpressionParser;
import org.springframework.expression.spel.support.StandardEvaluationContext;
import org.springframework.util.Assert;

/** A listener's condition or key, in SpEL. A variable is bound only if the expression comes to it. */
final class ListenerExpression {

    private static final Set<Source> FROM_THE_EVENT = Set.of(Source.CLIENT, Source.VIEW, Source.FRAME, Source.PAYLOAD);

    private final Map<String, Variable> variables = new LinkedHashMap<>();

    /** Holds the caches that every evaluation shares. */
    private final StandardEvaluationContext shared = new StandardEvaluationContext();

    private final SpelExpression expression;

    ListenerExpression(String attribute, String text, Method method, List<Argument> arguments, BeanFactory beans) {
        this.variables.put("topic", (delivery, topic) -> topic);
        this.variables.put("client", (delivery, topic) -> delivery.client());
        this.variables.put("view", (delivery, topic) -> delivery.view());
        this.variables.put("frame", (delivery, topic) -> delivery.frame());
        this.variables.put("payload", (delivery, topic) -> delivery.argument(Object.class, topic));
        @Nullable String[] names = new DefaultParameterNameDiscoverer().getParameterNames(method);
        for (int i = 0; i < arguments.size(); i++) {
            Argument argument = arguments.get(i);
            if (FROM_THE_EVENT.contains(argument.source())) {
                Variable variable = (delivery, topic) -> delivery.argument(argument.type(), topic);
                this.variables.put("p" + i, variable);
                if (names != null && names[i] != null) {
                    this.variables.put(names[i], variable);
                }
            }
        }
        this.shared.setBeanResolver(new BeanFactoryResolver(beans));
        try {
            this.expression = new SpelExpressionParser().parseRaw(text);
        } catch (ParseException ex) {
            throw new IllegalArgumentException("its " + attribute + " does not parse: " + ex.getMessage(), ex);
        }
        checkNames(attribute, this.expression.getAST(), beans);
    }

    /** SpEL takes an unknown variable for null, so a typo would silence the listener. */
    private void checkNames(String attribute, SpelNode node, BeanFactory beans) {
        if (node instanceof VariableReference) {
            String name = node.toStringAST().substring(1);
            Assert.isTrue(
                    name.equals("this") || this.variables.containsKey(name),
                    () -> "its %s has no variable #%s: there are #%s"
                            .formatted(attribute, name, String.join(", #", this.variables.keySet())));
        } else if (node instanceof BeanReference bean) {
            Assert.isTrue(
                    beans.containsBean(bean.getName()),
                    () -> "its " + attribute + " names no bean: " + bean.toStringAST());
        }
        for (int i = 0; i < node.getChildCount(); i++) {
            checkNames(attribute, node.getChild(i), beans);
        }
    }

    <T> @Nullable T value(Delivery delivery, String topic, Class<T> type) {
        StandardEvaluationContext context = new StandardEvaluationContext() {
            @Override
            public @Nullable Object lookupVariable(String name) {
                Variable variable = ListenerExpression.this.variables.get(name);
                return (variable != null) ? variable.value(delivery, topic) : null;
            }
        };
        this.shared.applyDelegatesTo(context);
        return this.expression.getValue(context, type);
    }

    private interface Variable {

        @Nullable
        Object value(Delivery delivery, String topic);
    }
}

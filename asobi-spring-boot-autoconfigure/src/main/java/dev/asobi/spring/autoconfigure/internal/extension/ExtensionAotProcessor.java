package dev.asobi.spring.autoconfigure.internal.extension;

import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.beans.factory.aot.BeanRegistrationAotContribution;
import org.springframework.beans.factory.aot.BeanRegistrationAotProcessor;
import org.springframework.beans.factory.support.RegisteredBean;

/** Gives a native image the proxy of each extension interface, and the types that its methods bind. */
final class ExtensionAotProcessor implements BeanRegistrationAotProcessor {

    @Override
    public @Nullable BeanRegistrationAotContribution processAheadOfTime(RegisteredBean bean) {
        if (bean.getBeanClass() != ExtensionFactoryBean.class) {
            return null;
        }
        Class<?> type = bean.getBeanType().getGeneric().toClass();
        return (context, code) -> {
            RuntimeHints hints = context.getRuntimeHints();
            hints.proxies().registerJdkProxy(type);
            HttpRuntimeHints.registerMethods(hints, type);
        };
    }
}

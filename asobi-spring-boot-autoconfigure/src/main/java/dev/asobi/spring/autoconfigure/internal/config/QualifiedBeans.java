package dev.asobi.spring.autoconfigure.internal.config;

import static dev.asobi.spring.support.internal.AsobiSetupException.check;

import dev.asobi.spring.auth.AsobiCredentialsProvider;
import dev.asobi.spring.auth.AsobiGateTokenProvider;
import dev.asobi.spring.auth.AsobiTokenStore;
import dev.asobi.spring.auth.GuestDeviceStore;
import dev.asobi.spring.autoconfigure.AsobiConnectionDetails;
import dev.asobi.spring.http.AsobiRequestCustomizer;
import dev.asobi.spring.ops.AsobiOpsTokenProvider;
import dev.asobi.spring.support.internal.ServerBeans;
import dev.asobi.spring.support.internal.logging.LogText;
import java.util.List;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.AbstractBeanDefinition;

/** Refuses the application's beans by which one server would get another's credentials or calls. */
public final class QualifiedBeans {

    private static final List<Class<?>> CREDENTIALS =
            List.of(AsobiOpsTokenProvider.class, AsobiGateTokenProvider.class, AsobiRequestCustomizer.class);

    /** An application with one server may qualify these for reasons of its own. */
    private static final List<Class<?>> CREDENTIALS_AMONG_SEVERAL = List.of(
            AsobiConnectionDetails.class,
            AsobiCredentialsProvider.class,
            GuestDeviceStore.class,
            AsobiTokenStore.class);

    private QualifiedBeans() {}

    /** A credential whose server is misspelt, or left out of this profile, would go to the default server. */
    public static void checkCredentials(ServerBeans beans) {
        CREDENTIALS.forEach((type) -> checkQualifiers(beans, type));
        if (!beans.others().isEmpty()) {
            CREDENTIALS_AMONG_SEVERAL.forEach((type) -> checkQualifiers(beans, type));
        }
    }

    private static void checkQualifiers(ServerBeans beans, Class<?> type) {
        for (String name : beans.ownNames(type)) {
            Qualifier qualifier = beans.factory().findAnnotationOnBean(name, Qualifier.class, false);
            String server = (qualifier != null) ? qualifier.value() : "";
            check(
                    server.isEmpty() || server.equals(ServerBeans.DEFAULT),
                    "The %s '%s' is qualified as '%s', and there is no such server under asobi.servers"
                            .formatted(type.getSimpleName(), name, LogText.of(server)),
                    "Configure that server, or remove the qualifier to give the bean to the default server");
        }
    }

    /** Says whether the application has its own bean in place of a further server's part. */
    public static boolean replaces(ServerBeans server, Class<?> part) {
        List<String> names = server.ownNames(part);
        for (String name : names) {
            check(
                    ((ConfigurableListableBeanFactory) server.factory()).getMergedBeanDefinition(name)
                                    instanceof AbstractBeanDefinition definition
                            && !definition.isDefaultCandidate(),
                    "The %s '%s' is for the server '%s', but would also be injected where no server is named"
                            .formatted(part.getSimpleName(), name, server.server()),
                    "Declare it with @Bean(defaultCandidate = false)");
        }
        return !names.isEmpty();
    }
}

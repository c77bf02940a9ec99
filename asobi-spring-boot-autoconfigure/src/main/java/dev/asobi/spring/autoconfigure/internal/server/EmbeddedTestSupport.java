package dev.asobi.spring.autoconfigure.internal.server;

import static dev.asobi.spring.support.internal.AsobiSetupException.check;

import dev.asobi.spring.autoconfigure.AsobiConnectionDetails;
import dev.asobi.spring.autoconfigure.internal.config.PropertiesConnectionDetails;
import dev.asobi.spring.support.internal.ServerBeans;
import java.lang.StackWalker.StackFrame;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.container.ContainerImageMetadata;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.PropertySourcesPlaceholdersResolver;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.core.annotation.MergedAnnotations.SearchStrategy;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.MutablePropertySources;
import org.springframework.core.env.PropertySource;

/** Recognizes tests, and guards those of {@code @EmbeddedAsobi}. It goes by names, since it depends on no test library. */
public final class EmbeddedTestSupport {

    /** The annotation's property source. All that comes before it is the test's own. */
    private static final String PROPERTIES = "embeddedAsobiServer";

    private static final String TEST_COMPONENT = "org.springframework.boot.test.context.TestComponent";

    private static final List<String> FRAMEWORKS =
            List.of("org.junit.", "org.testng.", "io.cucumber.", "io.kotest.", "org.springframework.test.");

    private EmbeddedTestSupport() {}

    /** Looks at the stack, as Spring Boot's DevTools do, since a test need use nothing of ours and set no property. */
    public static boolean isInTest() {
        Predicate<StackFrame> isOfTest = (frame) -> FRAMEWORKS.stream().anyMatch(frame.getClassName()::startsWith);
        return StackWalker.getInstance().walk((frames) -> frames.anyMatch(isOfTest));
    }

    /** Fails if a test would reach a server that the application chose, which may be a real deployment. */
    static void checkUrl(ConfigurableApplicationContext context, ServerBeans beans, AsobiConnectionDetails details) {
        if (!context.getEnvironment().getPropertySources().contains(PROPERTIES)
                || details.getUrl().equals(urlOfTest(context.getEnvironment(), beans))) {
            return;
        }
        check(
                !(details instanceof PropertiesConnectionDetails),
                "This @EmbeddedAsobi test does not set asobi.url itself, so it could reach a real deployment",
                "Start another EmbeddedAsobiServer, and give its URL in @DynamicPropertySource or the test's own properties");
        check(
                beans.ownNames(AsobiConnectionDetails.class).stream()
                        .anyMatch((name) -> context.getBean(name).equals(details)
                                && isDefinedByTest(context.getBeanFactory(), name)),
                "The application's AsobiConnectionDetails bean overrides asobi.url, so this @EmbeddedAsobi test could reach a real deployment",
                "Replace the bean in a @TestConfiguration, or give the same URL as asobi.url in the test's own properties");
    }

    private static @Nullable String urlOfTest(ConfigurableEnvironment environment, ServerBeans beans) {
        MutablePropertySources own = new MutablePropertySources();
        for (PropertySource<?> source : environment.getPropertySources()) {
            own.addLast(source);
            if (source.getName().equals(PROPERTIES)) {
                break;
            }
        }
        return new Binder(ConfigurationPropertySources.from(own), new PropertySourcesPlaceholdersResolver(environment))
                .bind(beans.localize("asobi.url"), String.class)
                .orElse(null);
    }

    /** Says whether a bean stands for a container, or comes from a {@code @TestConfiguration}. */
    private static boolean isDefinedByTest(ConfigurableListableBeanFactory beans, String name) {
        if (!beans.containsBeanDefinition(name)) {
            return beans.getParentBeanFactory() instanceof ConfigurableListableBeanFactory parent
                    && isDefinedByTest(parent, name);
        }
        BeanDefinition definition = beans.getMergedBeanDefinition(name);
        String factory = definition.getFactoryBeanName();
        Class<?> owner = beans.getType((factory != null) ? factory : name);
        return ContainerImageMetadata.isPresent(definition)
                || (owner != null
                        && MergedAnnotations.from(owner, SearchStrategy.SUPERCLASS)
                                .isPresent(TEST_COMPONENT));
    }
}

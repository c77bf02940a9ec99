package dev.asobi.spring.autoconfigure.internal.extension;

import static java.util.Objects.requireNonNull;

import dev.asobi.spring.autoconfigure.AsobiExtensionScan;
import dev.asobi.spring.autoconfigure.internal.server.AsobiBeansRegistrar;
import dev.asobi.spring.extension.AsobiExtension;
import dev.asobi.spring.ops.AsobiOpsExtension;
import dev.asobi.spring.support.internal.ServerBeans;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.annotation.AnnotatedBeanDefinition;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.AutowireCandidateQualifier;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.boot.autoconfigure.AutoConfigurationPackages;
import org.springframework.boot.context.TypeExcludeFilter;
import org.springframework.context.annotation.ClassPathScanningCandidateComponentProvider;
import org.springframework.context.annotation.ImportBeanDefinitionRegistrar;
import org.springframework.core.ResolvableType;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.env.Environment;
import org.springframework.core.io.ResourceLoader;
import org.springframework.core.type.AnnotationMetadata;
import org.springframework.core.type.filter.AnnotationTypeFilter;
import org.springframework.util.ClassUtils;
import org.springframework.util.StringUtils;

/** Defines a bean for each extension interface of which the application has none. */
public final class ExtensionRegistrar implements ImportBeanDefinitionRegistrar {

    private static final String SLICE_FILTERS = "org.springframework.boot.test.context.filter.annotation.";

    private final Environment environment;

    private final ResourceLoader resources;

    private final ConfigurableListableBeanFactory beans;

    ExtensionRegistrar(Environment environment, ResourceLoader resources, BeanFactory beans) {
        this.environment = environment;
        this.resources = resources;
        this.beans = (ConfigurableListableBeanFactory) beans;
    }

    @Override
    public void registerBeanDefinitions(AnnotationMetadata importing, BeanDefinitionRegistry registry) {
        // All are chosen first, or an interface's bean would make the one that it extends back off.
        List<Runnable> registrations = new ArrayList<>();
        ServerBeans servers = AsobiBeansRegistrar.beansOf(this.beans, this.environment);
        for (Class<?> type : interfaces()) {
            ServerBeans named = serverOf(type, servers);
            ServerBeans home = (named != null) ? named : servers;
            for (ServerBeans server : (named != null) ? List.of(named) : servers.each()) {
                boolean byDefault = server.equals(home);
                if (!server.hasOwn(type) && !(byDefault && servers.hasOwn(type))) {
                    // An interface that names no server need not work on each, so it is checked when it is injected.
                    boolean lazy = named == null && !servers.others().isEmpty();
                    registrations.add(() -> register(registry, type, server.server(), byDefault, lazy));
                }
            }
        }
        registrations.forEach(Runnable::run);
    }

    private @Nullable ServerBeans serverOf(Class<?> type, ServerBeans servers) {
        AsobiExtension player = AnnotatedElementUtils.getMergedAnnotation(type, AsobiExtension.class);
        AsobiOpsExtension operator = AnnotatedElementUtils.getMergedAnnotation(type, AsobiOpsExtension.class);
        String name = (player != null) ? player.server() : (operator != null) ? operator.server() : "";
        try {
            return name.isEmpty() ? null : servers.of(this.environment.resolveRequiredPlaceholders(name));
        } catch (IllegalArgumentException ex) {
            throw new IllegalStateException(type.getName() + " cannot work: " + ex.getMessage(), ex);
        }
    }

    private static void register(
            BeanDefinitionRegistry registry, Class<?> type, String server, boolean byDefault, boolean lazy) {
        RootBeanDefinition definition = new RootBeanDefinition(ExtensionFactoryBean.class);
        definition.setTargetType(ResolvableType.forClassWithGenerics(ExtensionFactoryBean.class, type));
        definition.getConstructorArgumentValues().addIndexedArgumentValue(0, type);
        definition.getConstructorArgumentValues().addIndexedArgumentValue(1, server);
        if (!server.equals(ServerBeans.DEFAULT)) {
            definition.addQualifier(new AutowireCandidateQualifier(Qualifier.class, server));
        }
        definition.setDefaultCandidate(byDefault);
        if (lazy) {
            definition.setLazyInit(true);
        }
        String name = StringUtils.uncapitalizeAsProperty(type.getSimpleName());
        if (!byDefault) {
            name = "asobi.servers." + server + "." + type.getName();
        }
        registry.registerBeanDefinition(registry.isBeanNameInUse(name) ? type.getName() : name, definition);
    }

    private Set<Class<?>> interfaces() {
        Set<String> packages = new LinkedHashSet<>(
                AutoConfigurationPackages.has(this.beans) ? AutoConfigurationPackages.get(this.beans) : List.of());
        Set<Class<?>> types = new LinkedHashSet<>();
        for (String name : this.beans.getBeanDefinitionNames()) {
            if (this.beans.getBeanDefinition(name) instanceof AnnotatedBeanDefinition definition
                    && definition.getFactoryMethodMetadata() == null
                    && definition.getMetadata().isAnnotated(AsobiExtensionScan.class.getName())) {
                AsobiExtensionScan scan = definition
                        .getMetadata()
                        .getAnnotations()
                        .get(AsobiExtensionScan.class)
                        .synthesize();
                packages.addAll(List.of(scan.basePackages()));
                types.addAll(List.of(scan.types()));
                if (scan.basePackages().length + scan.types().length == 0) {
                    packages.add(
                            ClassUtils.getPackageName(definition.getMetadata().getClassName()));
                }
            }
        }
        Scanner scanner = new Scanner();
        for (String name : packages) {
            scanner.findCandidateComponents(name)
                    .forEach((found) -> types.add(ClassUtils.resolveClassName(
                            requireNonNull(found.getBeanClassName()), this.beans.getBeanClassLoader())));
        }
        return types;
    }

    private final class Scanner extends ClassPathScanningCandidateComponentProvider {

        Scanner() {
            super(false, ExtensionRegistrar.this.environment);
            setResourceLoader(ExtensionRegistrar.this.resources);
            addIncludeFilter(new AnnotationTypeFilter(AsobiExtension.class));
            addIncludeFilter(new AnnotationTypeFilter(AsobiOpsExtension.class));
            // As in component scanning, one test's nested interfaces stay out of another's context. A slice's filter is
            // passed over, since it would exclude them all and the slice has asked for this auto-configuration.
            ExtensionRegistrar.this.beans.getBeansOfType(TypeExcludeFilter.class).values().stream()
                    .filter((filter) -> !filter.getClass().getName().startsWith(SLICE_FILTERS))
                    .forEach(this::addExcludeFilter);
        }

        /** A class is let through too, to be refused by name. */
        @Override
        protected boolean isCandidateComponent(AnnotatedBeanDefinition definition) {
            return definition.getMetadata().isIndependent()
                    && !definition.getMetadata().isAnnotation();
        }
    }
}

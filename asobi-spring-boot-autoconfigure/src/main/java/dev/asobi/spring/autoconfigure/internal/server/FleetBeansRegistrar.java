package dev.asobi.spring.autoconfigure.internal.server;

import dev.asobi.spring.autoconfigure.AsobiProperties;
import dev.asobi.spring.autoconfigure.internal.config.ConfiguredPlaces;
import dev.asobi.spring.autoconfigure.internal.config.LookalikeNames;
import dev.asobi.spring.fleet.AsobiFleet;
import dev.asobi.spring.fleet.AsobiFleets;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.beans.factory.config.RuntimeBeanReference;
import org.springframework.beans.factory.support.AutowireCandidateQualifier;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.annotation.ImportBeanDefinitionRegistrar;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.Environment;
import org.springframework.core.type.AnnotationMetadata;

/** Makes each fleet a bean: {@code wolves} is named {@code wolvesFleet} and qualified as {@code wolves}. */
public class FleetBeansRegistrar implements ImportBeanDefinitionRegistrar {

    private final Environment environment;

    FleetBeansRegistrar(Environment environment) {
        this.environment = environment;
    }

    @Override
    public void registerBeanDefinitions(AnnotationMetadata metadata, BeanDefinitionRegistry registry) {
        LookalikeNames.check(((ConfigurableEnvironment) this.environment).getPropertySources());
        Binder.get(this.environment)
                .bind("asobi.fleets", Bindable.mapOf(String.class, AsobiProperties.Fleet.class))
                .ifBound((fleets) ->
                        ConfiguredPlaces.distinct(fleets).keySet().forEach((name) -> register(name, registry)));
    }

    private static void register(String name, BeanDefinitionRegistry registry) {
        if (!registry.containsBeanDefinition(name + "Fleet")) {
            RootBeanDefinition definition = new RootBeanDefinition(FleetBeansRegistrar.class);
            definition.setTargetType(AsobiFleet.class);
            definition.setFactoryMethodName("fleet");
            definition
                    .getConstructorArgumentValues()
                    .addIndexedArgumentValue(0, new RuntimeBeanReference(AsobiFleets.class));
            definition.getConstructorArgumentValues().addIndexedArgumentValue(1, name);
            definition.addQualifier(new AutowireCandidateQualifier(Qualifier.class, name));
            registry.registerBeanDefinition(name + "Fleet", definition);
        }
    }

    static AsobiFleet fleet(AsobiFleets fleets, String name) {
        return fleets.get(name);
    }
}

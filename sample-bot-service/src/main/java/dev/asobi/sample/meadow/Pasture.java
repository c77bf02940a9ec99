package dev.asobi.sample.meadow;

import dev.asobi.spring.navigation.NavigationMap;
import dev.asobi.spring.protocol.GameEntity;
import dev.asobi.spring.routine.Locomotion;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Primary;
import org.springframework.context.annotation.Profile;
import org.springframework.core.io.ClassPathResource;

/** Where and how the animals walk: in the three by three zones around the spawn point, which one player can hear. */
@Configuration(proxyBeanMethods = false)
@Profile("!demo")
class Pasture {

    static final double MIDDLE = 300;

    /** The home page draws the same file. The game knows nothing of these walls, so only this map keeps bots off them. */
    @Bean
    @Primary
    NavigationMap walls() {
        return NavigationMap.tiled(new ClassPathResource("static/meadow.json"), "Walls")
                .withRadius(10);
    }

    @Bean
    @Qualifier("wolves")
    Locomotion wolfLocomotion() {
        return (self, x, y) -> Step.toward(self, x, y, 5);
    }

    @Bean
    @Qualifier("sheep")
    Locomotion sheepLocomotion() {
        return new Locomotion() {

            @Override
            public Step step(GameEntity self, double x, double y) {
                return Step.toward(self, x, y, 4);
            }

            @Override
            public double personalSpace() {
                return 12;
            }
        };
    }
}

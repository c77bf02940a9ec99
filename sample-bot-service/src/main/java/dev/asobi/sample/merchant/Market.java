package dev.asobi.sample.merchant;

import dev.asobi.spring.navigation.NavigationMap;
import dev.asobi.spring.routine.Locomotion;
import java.util.Map;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Profile;

/** How the merchant walks in {@code market}, which has none of the meadow's walls. */
@Configuration(proxyBeanMethods = false)
@Profile("merchant")
class Market {

    private static final double STRIDE = 5;

    @Bean
    @Qualifier("merchants")
    NavigationMap marketSquare() {
        return NavigationMap.grid(50, 50, 20, (column, row) -> true);
    }

    @Bean
    @Qualifier("merchants")
    Locomotion merchantLocomotion() {
        return (self, x, y) -> {
            double scale = STRIDE / Math.max(STRIDE, Math.hypot(x - self.x(), y - self.y()));
            return Map.of("dx", (x - self.x()) * scale, "dy", (y - self.y()) * scale);
        };
    }
}

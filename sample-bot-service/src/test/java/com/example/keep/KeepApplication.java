package com.example.keep;

import dev.asobi.spring.routine.Locomotion;
import java.util.Map;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;

@SpringBootApplication
public class KeepApplication {

    public static void main(String[] args) {
        SpringApplication.run(KeepApplication.class, args);
    }

    @Bean
    Locomotion locomotion() {
        return (self, x, y) -> {
            double share = Math.min(1, 5 / Math.hypot(x - self.x(), y - self.y()));
            return Map.of("dx", (x - self.x()) * share, "dy", (y - self.y()) * share);
        };
    }
}

package com.example.bots;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.listener.AsobiBot;
import dev.asobi.spring.listener.AsobiScheduled;
import java.util.Map;

@AsobiBot("wanderers")
class Wanderer {
    private double heading = Math.random() * 2 * Math.PI;

    @AsobiScheduled("100ms")
    void walk(AsobiClient me) {
        heading += Math.random() * 0.2;
        me.world().input(Map.of("dx", 3 * Math.cos(heading), "dy", 3 * Math.sin(heading)));
    }
}

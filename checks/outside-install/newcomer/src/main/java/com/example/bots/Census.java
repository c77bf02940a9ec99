package com.example.bots;

import dev.asobi.spring.listener.AsobiListener;
import dev.asobi.spring.protocol.WorldTick;
import dev.asobi.spring.world.WorldView;
import org.springframework.stereotype.Component;

@Component
class Census {
    @AsobiListener("world.tick")
    void count(WorldTick tick, WorldView world) {
        System.out.println("Tick " + tick.tick() + ": " + world.entities().size() + " in view");
    }
}

package com.example.server;

import dev.asobi.spring.test.EmbeddedAsobiServer;
import java.util.Map;

/** Runs the embedded server, with the stock limits, until it is killed. */
public class Server {

    public static void main(String[] args) throws InterruptedException {
        EmbeddedAsobiServer server = EmbeddedAsobiServer.builder().start();
        server.rpc("quests.claim", (call) -> Map.of("quest_key", call.params().required("quest_key"), "reward", 100));
        System.out.println("Listening at " + server.url());
        Thread.currentThread().join();
    }
}

package com.example.bots;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;

/** A newcomer's application. */
@SpringBootApplication
public class BotsApplication {

    public static void main(String[] args) {
        SpringApplication.run(BotsApplication.class, args);
    }
}

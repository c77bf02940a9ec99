package com.example.bots.probe;

import dev.asobi.spring.extension.AsobiExtension;

@AsobiExtension("quests")
interface Quests {

    Reward claim(String questKey);

    record Reward(String questKey, int reward) {}
}

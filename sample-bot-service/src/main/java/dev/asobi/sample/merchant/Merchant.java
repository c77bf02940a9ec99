package dev.asobi.sample.merchant;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.listener.AsobiBot;
import dev.asobi.spring.listener.AsobiListener;
import dev.asobi.spring.protocol.DirectMessage;
import dev.asobi.spring.routine.AsobiRoutines;
import dev.asobi.spring.routine.Routine;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.slf4j.LoggerFactory;
import org.springframework.ai.chat.client.ChatClient;
import org.springframework.ai.chat.model.ToolContext;
import org.springframework.ai.tool.annotation.Tool;
import org.springframework.context.annotation.Profile;

/** Haggles with each player who writes to it. The model chooses the words, and the tools keep the rules. */
@AsobiBot("merchants")
@Profile("merchant")
record Merchant(AsobiClient me, ChatClient model, Memory memory, AsobiRoutines routines) {

    private static final Map<String, Integer> LOWEST_PRICES = Map.of("axe", 25, "rope", 5);

    @AsobiListener("dm.message")
    void talk(DirectMessage message, Routine r) {
        List<String> parts;
        try {
            var answer = this.routines.run(this.me, (thinking) -> thinking.call(() -> answer(message)));
            parts = r.await(answer.orTimeout(20, TimeUnit.SECONDS));
        } catch (RuntimeException ex) {
            LoggerFactory.getLogger(Merchant.class).warn("The merchant has no answer", ex);
            parts = List.of("Forgive me, my mind wandered. Please ask again.");
        }
        parts.forEach((part) -> r.await(this.me.chat().direct(message.senderId(), part)));
    }

    private List<String> answer(DirectMessage message) {
        return this.memory.exchange(
                this.me,
                message,
                (history) -> this.model
                        .prompt()
                        .system(
                                "You are a merchant, who asks 40 gold for an axe and 8 for a rope. Haggle, and be brief.")
                        .messages(history)
                        .tools(this)
                        .toolContext(Map.of("buyer", message.senderId()))
                        .call()
                        .content());
    }

    @Tool(description = "Sell the player an axe or a rope, at the agreed price in gold for each")
    String sell(String ware, int count, int price, ToolContext context) {
        Integer lowest = LOWEST_PRICES.get(ware);
        if (lowest == null || count < 1 || count > 3 || price < lowest || price > 100) {
            return "No deal: I sell one to three axes or ropes, at a fair price.";
        }
        String buyer = String.valueOf(context.getContext().get("buyer"));
        if (this.me.world().view().get(buyer).isEmpty()) {
            return "No deal: come to the market first.";
        }
        var offer = Map.of("to", buyer, "ware", ware, "count", count, "price", price);
        boolean isSent = this.me.world().input(Map.of("offer", offer)).isPresent();
        return isSent ? "Deal: accept my offer to pay." : "My stall is shut.";
    }

    @Tool(description = "Walk to the forge")
    boolean walkToForge() {
        return this.routines.run(this.me, (r) -> r.moveTo(340, 320)).join();
    }
}

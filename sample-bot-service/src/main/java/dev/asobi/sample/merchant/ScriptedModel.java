package dev.asobi.sample.merchant;

import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.springframework.ai.chat.messages.AssistantMessage;
import org.springframework.ai.chat.messages.ToolResponseMessage;
import org.springframework.ai.chat.messages.UserMessage;
import org.springframework.ai.chat.model.ChatModel;
import org.springframework.ai.chat.model.ChatResponse;
import org.springframework.ai.chat.model.Generation;
import org.springframework.ai.chat.prompt.ChatOptions;
import org.springframework.ai.chat.prompt.Prompt;
import org.springframework.ai.model.tool.ToolCallingChatOptions;
import tools.jackson.databind.json.JsonMapper;

/** Stands in for a language model. It agrees to any bid, so only the merchant's code protects the prices. */
class ScriptedModel implements ChatModel {

    private static final Pattern BID = Pattern.compile("\\b(\\d{1,6}) (\\w+?)s? for (\\d{1,6})\\b");

    @Override
    public ChatOptions getOptions() {
        return ToolCallingChatOptions.builder().build();
    }

    @Override
    public ChatResponse call(Prompt prompt) {
        return new ChatResponse(List.of(new Generation(reply(prompt))));
    }

    private static AssistantMessage reply(Prompt prompt) {
        if (prompt.getLastUserOrToolResponseMessage() instanceof ToolResponseMessage tool) {
            return say("My tool says: " + tool.getResponses().get(0).responseData());
        }
        String text = String.valueOf(prompt.getUserMessage().getText());
        Matcher bid = BID.matcher(text);
        if (bid.find()) {
            return use(
                    "sell",
                    Map.of(
                            "count",
                            Integer.valueOf(bid.group(1)),
                            "ware",
                            bid.group(2),
                            "price",
                            Integer.valueOf(bid.group(3))));
        }
        if (text.contains("forge")) {
            return use("walkToForge", Map.of());
        }
        List<UserMessage> heard = prompt.getUserMessages();
        return say("The first that I remember of you is '%s'. Try '2 axes for 30', or 'go to the forge'."
                .formatted(heard.get(0).getText()));
    }

    private static AssistantMessage say(String text) {
        return new AssistantMessage("[A script, not a language model] " + text);
    }

    private static AssistantMessage use(String tool, Map<String, ?> arguments) {
        String json = JsonMapper.shared().writeValueAsString(arguments);
        return AssistantMessage.builder()
                .toolCalls(List.of(new AssistantMessage.ToolCall("1", "function", tool, json)))
                .build();
    }
}

package dev.asobi.sample.merchant;

import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.ai.chat.client.ChatClient;
import org.springframework.ai.chat.model.ChatModel;
import org.springframework.ai.ollama.OllamaChatModel;
import org.springframework.ai.ollama.api.OllamaApi;
import org.springframework.ai.ollama.api.OllamaChatOptions;
import org.springframework.ai.openai.OpenAiChatModel;
import org.springframework.ai.openai.OpenAiChatOptions;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Profile;
import org.springframework.core.retry.RetryPolicy;
import org.springframework.core.retry.RetryTemplate;

/** Makes the merchant's model. Spring AI's starters would make their beans with the profile off, too. */
@Configuration(proxyBeanMethods = false)
@Profile("merchant")
@EnableConfigurationProperties(ModelConfiguration.Settings.class)
class ModelConfiguration {

    private static final String LOCAL_OLLAMA = "http://localhost:11434";

    /** A player is waiting, so a failed call is not repeated. */
    @Bean
    ChatModel chatModel(Settings settings) {
        return switch (settings.provider()) {
            case SCRIPTED -> new ScriptedModel();
            case OLLAMA ->
                OllamaChatModel.builder()
                        .ollamaApi(OllamaApi.builder()
                                .baseUrl(Objects.requireNonNullElse(settings.url(), LOCAL_OLLAMA))
                                .build())
                        .options(OllamaChatOptions.builder()
                                .model(settings.model())
                                .build())
                        .retryTemplate(new RetryTemplate(RetryPolicy.withMaxRetries(0)))
                        .build();
            case OPENAI ->
                OpenAiChatModel.builder()
                        .options(OpenAiChatOptions.builder()
                                .baseUrl(Objects.requireNonNullElse(settings.url(), LOCAL_OLLAMA + "/v1"))
                                .apiKey(settings.apiKey())
                                .model(settings.model())
                                .timeout(Duration.ofSeconds(20))
                                .maxRetries(0)
                                .build())
                        .build();
        };
    }

    @Bean
    ChatClient chatClient(ChatModel model) {
        return ChatClient.create(model);
    }

    @ConfigurationProperties(prefix = "merchant")
    record Settings(Provider provider, @Nullable String url, String model, String apiKey) {}

    enum Provider {
        SCRIPTED,
        OLLAMA,
        OPENAI
    }
}

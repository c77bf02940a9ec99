package dev.asobi.spring.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatException;

import dev.asobi.spring.client.Clients;
import dev.asobi.spring.listener.AsobiBot;
import dev.asobi.spring.listener.AsobiBotConfig;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.ConfigurableApplicationContext;

@ExtendWith(OutputCaptureExtension.class)
class YamlValuesTests {

    @RegisterExtension
    private final Clients clients = Clients.inVirtualTime();

    @TempDir
    private Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            bots: [{display-name: No}]                | bots[0].display-name
            bots: [{display-name: 007}]               | bots[0].display-name
            bots: [{display-name: 1.10}]              | bots[0].display-name
            bots: [{config: {price: 12.5}}]           | bots[0].config.price
            bots: [{config: {price: 010}}]            | bots[0].config.price
            bots: [{config: {sign: No}}]              | bots[0].config.sign
            bots: [{config: {wares: [axe, 1_0]}}]     | bots[0].config.wares[1]
            size: 1, config: {price: 12.5}            | config.price
            config: {sign: No}, bots: [{config: {price: 1}}] | config.sign
            size: 2.5                                 | size
            size: 1, identity: 1                      | identity
            size: 1, join: {channels: 007}            | join.channels
            size: 1, join: {match: a, ctx: {pin: 07}} | join.ctx.pin
            size: 1, join: {match: a, ctx: {in: NO}}  | join.ctx.in
            """)
    void aValueThatWouldChangeFailsAtStartUp(String fleet, String property) {
        assertThatException()
                .isThrownBy(() -> start("secret: a-secret-of-some-length-0123456789, " + fleet))
                .withStackTraceContaining("asobi.fleets.shops." + property + " would not be read as it was typed");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            No   | bots: [{display-name: "${mine}"}]                     | bots[0].display-name
            007  | bots: [{display-name: "Agent ${mine}"}]               | bots[0].display-name
            1.10 | bots: [{display-name: "${absent:${alias}}"}]          | bots[0].display-name
            010  | size: "${mine}"                                       | size
            010  | size: 1, join: {resume-wait: "${mine}s"}              | join.resume-wait
            007  | size: 1, join: {channels: "${mine}"}                  | join.channels
            1.10 | size: 1, join: {match: a, ctx: {pin: "${mine}"}}      | join.ctx.pin
            010  | bots: [{config: {price: "${mine}"}}]                  | bots[0].config.price
            No   | config: {sign: "${mine}"}, bots: [{config: {price: 1}}] | config.sign
            """)
    void soDoesOneBehindAPlaceholder(String value, String fleet, String property) {
        assertThatException()
                .isThrownBy(() -> start(
                        "secret: a-secret-of-some-length-0123456789, " + fleet, "mine: " + value, "alias: ${mine}"))
                .withStackTraceContaining(
                        "asobi.fleets.shops." + property + " would not be read as it was typed in mine,");
    }

    @Test
    void aFractionBehindAPlaceholderIsNoWholeNumber() {
        assertThatException()
                .isThrownBy(() -> start(
                        "secret: a-secret-of-some-length-0123456789, bots: [{config: {price: '${mine}'}}]",
                        "mine: 12.5"))
                .withStackTraceContaining("asobi.fleets.shops.bots[0].config.price");
    }

    @Test
    void aPlaceholderWhoseValueKeepsItsMeaningIsAccepted() throws IOException {
        ConfigurableApplicationContext context = start("""
                secret: "a-secret-of-some-length-${random.long}", bots: [{config:
                  {price: "${cost}", open: "${flag}", sign: "${code}", wares: ["${count}"], extra: "${absent:1.50}"}}]""", "cost: 1_000", "flag: yes", "code: '007'", "count: 12");

        Clients.await()
                .untilAsserted(() -> assertThat(context.getBean(Opened.class).stalls)
                        .containsExactly(new Stall(1000, true, "007", List.of("12"), "1.50")));
    }

    @Test
    void aSecretThatWouldChangeIsNotShown(CapturedOutput output) {
        assertThatException().isThrownBy(() -> start("size: 1, secret: 01234567012345670123456"));
        assertThat(output)
                .contains("asobi.fleets.shops.secret would not be read")
                .doesNotContain("1234567012", new BigInteger("1234567012345670123456", 8).toString());
    }

    @Test
    void aValueThatKeepsItsMeaningNeedsNoQuotes() throws IOException {
        ConfigurableApplicationContext context = start("""
                secret: a-secret-of-some-length-0123456789, bots: [{display-name: &n 47,
                  config: {price: 1_000, open: yes, sign: "007", wares: [é😀, 12, true, *n], extra: 1.50}}]""");
        Clients.await()
                .untilAsserted(() -> assertThat(context.getBean(Opened.class).stalls)
                        .containsExactly(new Stall(1000, true, "007", List.of("é😀", "12", "true", "47"), 1.5)));
    }

    private ConfigurableApplicationContext start(String fleet, String... lines) throws IOException {
        Path file = Files.writeString(
                this.folder.resolve("shops.yml"),
                "\uFEFFasobi.fleets.shops: {" + fleet + "}\r\n" + String.join("\r\n", lines));
        return this.clients.start(List.of(Opened.class, Shop.class), "spring.config.location=" + file.toUri());
    }

    record Stall(
            int price,
            boolean open,
            @Nullable String sign,
            @Nullable List<String> wares,
            @Nullable Object extra) {}

    static class Opened {

        final List<@Nullable Stall> stalls = new CopyOnWriteArrayList<>();
    }

    @AsobiBot("shops")
    static class Shop {

        Shop(@AsobiBotConfig @Nullable Stall stall, Opened opened) {
            opened.stalls.add(stall);
        }
    }
}

package io.redismq.internal.codec;

import static io.redismq.internal.codec.Decoding.PAYLOADS;
import static io.redismq.internal.codec.Decoding.assertRefused;
import static io.redismq.internal.codec.Decoding.body;
import static io.redismq.internal.codec.Decoding.decode;
import static io.redismq.internal.codec.Decoding.generic;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import io.redismq.MessageCodec;
import io.redismq.internal.spi.Envelope;
import java.lang.reflect.Type;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.data.redis.serializer.JdkSerializationRedisSerializer;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.DefaultTyping;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.PropertyNamingStrategies;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.jsontype.BasicPolymorphicTypeValidator;

class BodyDecodingTest {

    record Line(String sku, int count) {
        Line {
            if (count < 0) {
                throw new IllegalArgumentException(sku);
            }
        }
    }

    record Order(String customerName, List<Line> lines) {}

    private static final Order ORDER = new Order("Zoë 张", List.of(new Line("a", 2)));

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'customerName':'Zoë 张','lines':[{'sku':'a','count':2}]}",
                "\uFEFF{'customerName':'Zoë 张','lines':[{'sku':'a','count':2}]}",
                "{\r\n\t'customerName':'Zoë 张',\r\n'lines':[{'sku':'a','count':2}]\r\n}\r\n",
                "{'extra':{'a':[1]},'customerName':'Zo\\u00eb \\u5f20','lines':[{'sku':'a','count':'2','more':1}]}",
                "{'@class':'java.lang.ProcessBuilder','customerName':'Zoë 张','lines':[{'@class':'x.Y','sku':'a','count':2}]}"
            })
    void jsonAsPeopleProduceItIsReadLikeCleanJson(String json) {
        assertThat(decode(Order.class, json(json))).isEqualTo(ORDER);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "``                                            | the message is empty",
                "` `                                           | the message is empty",
                "null                                          | the JSON is null",
                "secret                                        | malformed JSON",
                "{'customerName':secret}                       | as Order (line 1, column 17): malformed JSON",
                "{'customerName':'secret                       | the JSON ends too early",
                "{'customerName':'a'} {'secret':1}             | more content follows",
                "{'customerName':'a'} secret                   | malformed JSON",
                "['secret']                                    | wrong shape for Order",
                "'secret'                                      | wrong shape for Order",
                "{'lines':[{'count':1},{'count':'secret'}]}    | at $.lines[1].count (line 1, column 32): the value is not a valid int",
                "{'lines':[{'count':99999999999}]}             | at $.lines[0].count (line 1, column 31): the number does not fit int",
                "{'lines':[{'count':null}]}                    | a required int is missing or null",
                "{'lines':[{'sku':'secret','count':-1}]}       | the constructor of Line threw java.lang.IllegalArgumentException"
            })
    void badJsonIsExplainedWithoutBeingQuoted(String json, String explanation) {
        assertRefused(Order.class, json(json)).hasMessageContaining(explanation);
    }

    record Stamped(Instant at) {}

    @Test
    void aTimestampMayHaveASpaceButAnInstantNeedsItsZone() {
        var expected = new Stamped(Instant.parse("2024-05-01T08:15:30Z"));

        assertThat(decode(Stamped.class, json("{'at':'2024-05-01 10:15:30+02:00'}")))
                .isEqualTo(expected);
        assertThat(decode(Stamped.class, Decoding.entry("at", "2024-05-01 08:15:30Z")))
                .isEqualTo(expected);
        assertRefused(Stamped.class, json("{'at':'2024-05-01 10:15:30'}"))
                .hasMessageContainingAll("$.at", "valid Instant");
    }

    @Test
    void theKeysOfAMapStayOutOfThePath() {
        assertRefused(generic(Map.class, String.class, Line.class), json("{'secret':{'count':[]}}"))
                .hasMessageContaining("as Map<String,Line> at $.*.count");
    }

    @Test
    void aTypeHintIsNoEntryOfAMap() {
        assertThat(decode(
                        generic(Map.class, String.class, Integer.class), json("{'@class':'java.util.HashMap','a':1}")))
                .isEqualTo(Map.of("a", 1));
    }

    @ParameterizedTest
    @ValueSource(classes = {String.class, Order.class})
    void bytesThatAreNotUtf8AreNamedForWhatTheyAre(Class<?> type) {
        assertRefused(type, Envelope.of(new JdkSerializationRedisSerializer().serialize("secret")))
                .hasMessageContainingAll("JDK-serialized", "StringRedisTemplate");
        assertRefused(type, Envelope.of("{\"customerName\":\"é secret\"}".getBytes(ISO_8859_1)))
                .hasMessageContaining("invalid UTF-8 at byte 17");
        assertRefused(type, Envelope.of("secret".getBytes(UTF_16))).hasMessageContaining("UTF-16");
    }

    @Test
    void textLosesOnlyItsByteOrderMark() {
        assertThat(decode(String.class, body("\uFEFFa\uFFFD\r\n"))).isEqualTo("a\uFFFD\r\n");
        assertThat(decode(String.class, body(""))).isEqualTo("");
    }

    @Test
    void aListenerCannotChangeTheBytesThatARetryWillSee() {
        byte[] original = {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF, -1};
        assertThat((byte[]) decode(byte[].class, Envelope.of(original)))
                .isEqualTo(original)
                .isNotSameAs(original);
    }

    @Test
    void absurdNestingIsRefusedEvenIfTheApplicationLiftsTheLimit() {
        var unlimited = JsonFactory.builder()
                .streamReadConstraints(StreamReadConstraints.builder()
                        .maxNestingDepth(Integer.MAX_VALUE)
                        .build())
                .build();
        Envelope nested = json("{'next':".repeat(200_000));

        assertRefused(Object.class, nested).hasMessageContaining("nesting is too deep");
        assertRefused(() -> new Payloads(new JsonMapper(unlimited), null)
                        .decoder(Chain.class, null)
                        .apply(nested))
                .hasMessageContaining("nesting is too deep");
    }

    record Chain(Chain next) {}

    @Test
    void theApplicationsMapperNamesPropertiesButDoesNotChooseClasses() {
        JsonMapper application = JsonMapper.builder()
                .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
                .enable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
                .activateDefaultTypingAsProperty(
                        BasicPolymorphicTypeValidator.builder()
                                .allowIfBaseType(Object.class)
                                .build(),
                        DefaultTyping.NON_FINAL_AND_RECORDS,
                        "@class")
                .build();
        var payloads = new Payloads(application, null);
        Envelope hinted = json("{'@class':'" + Order.class.getName() + "','customer_name':'a','extra':1}");

        assertThat(payloads.decoder(Order.class, null).apply(hinted)).isEqualTo(new Order("a", null));
        assertThat(payloads.decoder(Object.class, null).apply(hinted)).isInstanceOf(Map.class);
        assertThat(payloads.encode(new Order("a", List.of()), false).payload())
                .asString(UTF_8)
                .isEqualTo("{\"customer_name\":\"a\",\"lines\":[]}");
    }

    @JsonTypeInfo(use = JsonTypeInfo.Id.CLASS)
    interface ByClass {}

    record HoldsClass(Class<?> type, Map<Class<?>, String> keys) {}

    @Test
    void noTypeCanMakeDataNameAClass() {
        assertRefused(ByClass.class, json("{'@class':'secret.Gadget'}")).hasMessageContaining("never loaded");
        assertRefused(HoldsClass.class, json("{'type':'java.lang.String'}")).hasMessageContaining("never loaded");
        assertRefused(HoldsClass.class, json("{'keys':{'java.lang.String':''}}"))
                .hasMessageContaining("never loaded");
    }

    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
    @JsonSubTypes(@JsonSubTypes.Type(value = Paid.class, name = "paid"))
    interface Event {}

    record Paid(int orderId) implements Event {}

    @Test
    void subtypesThatTheCodeListsAreChosenByName() {
        assertThat(decode(Event.class, PAYLOADS.encode(new Paid(1), false))).isEqualTo(new Paid(1));
        assertThat(decode(Event.class, Decoding.entry("order-id", "1", "kind", "paid")))
                .isEqualTo(new Paid(1));
        assertRefused(Event.class, json("{'kind':'secret'}")).hasMessageContaining("subtype is missing or unknown");
        assertRefused(Runnable.class, json("{}")).hasMessageContaining("cannot build a java.lang.Runnable");
    }

    @Test
    void aCustomCodecHandlesEverythingButTextAndBytes() {
        var payloads = new Payloads(JsonMapper.shared(), new MessageCodec() {
            @Override
            public byte[] encode(Object payload) {
                return Integer.toHexString((Integer) payload).getBytes(UTF_8);
            }

            @Override
            public Object decode(byte[] bytes, Type type) {
                return bytes.length == 0 ? null : Integer.valueOf(new String(bytes, UTF_8), 16);
            }
        });

        assertThat(payloads.decoder(String.class, null).apply(payloads.encode(255, false)))
                .isEqualTo("ff");
        assertThat(payloads.decoder(Integer.class, null).apply(payloads.encode("ff", false)))
                .isEqualTo(255);
        assertRefused(() -> payloads.decoder(Integer.class, null).apply(body("secret")))
                .hasMessageContaining("NumberFormatException");
        assertRefused(() -> payloads.decoder(Integer.class, null).apply(body("")))
                .hasMessageContaining("returned null");
    }

    private static Envelope json(String singleQuoted) {
        return body(singleQuoted.replace('\'', '"'));
    }
}

package io.redismq.internal.spi;

import com.google.common.io.BaseEncoding;
import java.security.SecureRandom;
import java.util.concurrent.atomic.AtomicLong;

/** Makes names that no other instance, and no earlier run of this one, has used. */
public final class Tokens {

    private static final BaseEncoding ENCODING =
            BaseEncoding.base32().lowerCase().omitPadding();
    private static final String INSTANCE = randomName();
    private static final AtomicLong COUNTER = new AtomicLong();

    private Tokens() {}

    public static String next() {
        return INSTANCE + '-' + Long.toString(COUNTER.incrementAndGet(), Character.MAX_RADIX);
    }

    private static String randomName() {
        byte[] random = new byte[8];
        new SecureRandom().nextBytes(random);
        return ENCODING.encode(random);
    }
}

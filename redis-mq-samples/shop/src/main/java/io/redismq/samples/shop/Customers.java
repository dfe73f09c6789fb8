package io.redismq.samples.shop;

import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import org.springframework.stereotype.Component;

/** Places orders at random prices, a fifth of which are declined. */
@Component
class Customers {
    private final Checkout checkout;

    Customers(Checkout checkout) {
        this.checkout = checkout;
    }

    /** Returns how many were declined. */
    int order(int count) {
        int declined = 0;
        for (int i = 0; i < count; i++) {
            try {
                checkout.place(new Order(
                        UUID.randomUUID().toString(),
                        ThreadLocalRandom.current().nextInt(1, 10_001)));
            } catch (Checkout.Declined rolledBack) {
                declined++;
            }
        }
        return declined;
    }
}

package io.redismq.support;

import com.google.common.base.Suppliers;
import io.redismq.test.RedisDeployment;
import io.redismq.test.RedisServer;
import java.util.function.Supplier;

/** The Redis that tests share, started once for each JVM. */
public final class Deployments {

    private static final Supplier<RedisDeployment> SHARED = Suppliers.memoize(RedisServer::start);

    private Deployments() {}

    public static RedisDeployment shared() {
        return SHARED.get();
    }
}

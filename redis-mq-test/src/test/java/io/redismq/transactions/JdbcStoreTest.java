package io.redismq.transactions;

import org.junit.jupiter.api.Nested;

/** The other databases are tested when TEST_POSTGRESQL_URL and TEST_MARIADB_URL name them. */
class JdbcStoreTest {
    @Nested
    class OnH2 extends JdbcStoreContract {
        @Override
        TestDatabase.Product product() {
            return TestDatabase.Product.H2;
        }
    }

    @Nested
    class OnPostgreSql extends JdbcStoreContract {
        @Override
        TestDatabase.Product product() {
            return TestDatabase.Product.POSTGRESQL;
        }
    }

    @Nested
    class OnMariaDb extends JdbcStoreContract {
        @Override
        TestDatabase.Product product() {
            return TestDatabase.Product.MARIADB;
        }
    }
}

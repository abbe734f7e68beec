-- CreateTable
CREATE TABLE "api_key" (
    "id" TEXT NOT NULL,
    "hash" TEXT NOT NULL,
    "role" TEXT NOT NULL,
    "label" TEXT NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "revoked_at" TIMESTAMPTZ(3),

    CONSTRAINT "api_key_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "series" (
    "id" SERIAL NOT NULL,
    "name" TEXT NOT NULL,
    "feed" TEXT NOT NULL,
    "frequency" TEXT NOT NULL,
    "lag" INTEGER NOT NULL,
    "stale_after" INTEGER NOT NULL,
    "simulated" BOOLEAN NOT NULL,
    "description" TEXT,
    "retired" BOOLEAN NOT NULL DEFAULT false,
    "periods" INTEGER NOT NULL,
    "first" DATE NOT NULL,
    "last" DATE NOT NULL,
    "last_release" DATE NOT NULL,
    "revisions" INTEGER NOT NULL,
    "true_vintages" BOOLEAN NOT NULL,

    CONSTRAINT "series_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "batch" (
    "id" SERIAL NOT NULL,
    "feed" TEXT NOT NULL,
    "source" TEXT NOT NULL,
    "hash" TEXT NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "batch_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "load" (
    "series_id" INTEGER NOT NULL,
    "batch_id" INTEGER NOT NULL,
    "starts_history" BOOLEAN NOT NULL,
    "change" TEXT NOT NULL,
    "rows" INTEGER NOT NULL,

    CONSTRAINT "load_pkey" PRIMARY KEY ("series_id","batch_id")
);

-- CreateTable
CREATE TABLE "observation" (
    "series_id" INTEGER NOT NULL,
    "period" DATE NOT NULL,
    "released_on" DATE NOT NULL,
    "batch_id" INTEGER NOT NULL,
    "value" DOUBLE PRECISION,
    "basis" SMALLINT NOT NULL,

    CONSTRAINT "observation_pkey" PRIMARY KEY ("series_id","period","released_on","batch_id")
);

-- CreateTable
CREATE TABLE "source_state" (
    "feed" TEXT NOT NULL,
    "source" TEXT NOT NULL,
    "hash" TEXT NOT NULL,
    "cursor" TEXT,

    CONSTRAINT "source_state_pkey" PRIMARY KEY ("feed","source")
);

-- CreateTable
CREATE TABLE "run" (
    "id" UUID NOT NULL,
    "kind" TEXT NOT NULL,
    "request" JSON NOT NULL,
    "strategy" TEXT,
    "definition" JSON,
    "pin" JSON,
    "status" TEXT NOT NULL,
    "stage" TEXT NOT NULL,
    "error" TEXT,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "finished_at" TIMESTAMPTZ(3),

    CONSTRAINT "run_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "task" (
    "run_id" UUID NOT NULL,
    "stage" TEXT NOT NULL,
    "index" INTEGER NOT NULL,
    "payload" JSON NOT NULL,
    "attempts" INTEGER NOT NULL DEFAULT 0,
    "progress" DOUBLE PRECISION NOT NULL DEFAULT 0,
    "note" TEXT,
    "worker" TEXT,
    "output" JSON,
    "started_at" TIMESTAMPTZ(3),
    "finished_at" TIMESTAMPTZ(3),

    CONSTRAINT "task_pkey" PRIMARY KEY ("run_id","stage","index")
);

-- CreateTable
CREATE TABLE "artifact" (
    "kind" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "bytes" BYTEA NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "artifact_pkey" PRIMARY KEY ("kind","key")
);

-- CreateTable
CREATE TABLE "worker" (
    "id" TEXT NOT NULL,
    "stage" TEXT NOT NULL,
    "seen_at" TIMESTAMPTZ(3) NOT NULL,
    "device" TEXT,

    CONSTRAINT "worker_pkey" PRIMARY KEY ("stage","id")
);

-- CreateTable
CREATE TABLE "signal" (
    "id" TEXT NOT NULL,
    "sequence" SERIAL NOT NULL,
    "strategy" TEXT NOT NULL,
    "as_of" DATE NOT NULL,
    "on_time" BOOLEAN NOT NULL,
    "body" JSON NOT NULL,
    "run_id" UUID NOT NULL,

    CONSTRAINT "signal_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE UNIQUE INDEX "api_key_hash_key" ON "api_key"("hash");

-- CreateIndex
CREATE UNIQUE INDEX "series_name_key" ON "series"("name");

-- CreateIndex
CREATE INDEX "series_feed_idx" ON "series"("feed");

-- CreateIndex
CREATE INDEX "load_batch_id_idx" ON "load"("batch_id");

-- CreateIndex
CREATE INDEX "run_status_stage_idx" ON "run"("status", "stage");

-- CreateIndex
CREATE INDEX "run_strategy_kind_created_at_idx" ON "run"("strategy", "kind", "created_at");

-- CreateIndex
CREATE INDEX "run_created_at_idx" ON "run"("created_at");

-- CreateIndex
CREATE UNIQUE INDEX "signal_sequence_key" ON "signal"("sequence");

-- CreateIndex
CREATE INDEX "signal_strategy_as_of_sequence_idx" ON "signal"("strategy", "as_of", "sequence");

-- CreateIndex
CREATE INDEX "signal_strategy_sequence_idx" ON "signal"("strategy", "sequence");

-- CreateIndex
CREATE INDEX "signal_run_id_idx" ON "signal"("run_id");

-- AddForeignKey
ALTER TABLE "load" ADD CONSTRAINT "load_series_id_fkey" FOREIGN KEY ("series_id") REFERENCES "series"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "load" ADD CONSTRAINT "load_batch_id_fkey" FOREIGN KEY ("batch_id") REFERENCES "batch"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "task" ADD CONSTRAINT "task_run_id_fkey" FOREIGN KEY ("run_id") REFERENCES "run"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "signal" ADD CONSTRAINT "signal_run_id_fkey" FOREIGN KEY ("run_id") REFERENCES "run"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- Observations and signals are only ever added to.
CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE EXCEPTION 'rows of % are never changed or deleted', TG_TABLE_NAME;
END $$;
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON "observation" EXECUTE FUNCTION refuse_change();
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON "signal" EXECUTE FUNCTION refuse_change();

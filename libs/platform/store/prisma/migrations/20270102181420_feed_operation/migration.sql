-- AlterTable
ALTER TABLE "batch" ADD COLUMN     "kind" TEXT NOT NULL DEFAULT 'delivery',
ADD COLUMN     "read" INTEGER NOT NULL DEFAULT 0,
ADD COLUMN     "status" TEXT NOT NULL DEFAULT 'in force';

-- AlterTable
ALTER TABLE "load" ADD COLUMN     "delivered" JSON;

-- CreateTable
CREATE TABLE "quarantine" (
    "id" SERIAL NOT NULL,
    "feed" TEXT NOT NULL,
    "series" TEXT NOT NULL,
    "source" TEXT NOT NULL,
    "hash" TEXT NOT NULL,
    "vintage" DATE NOT NULL,
    "reason" TEXT NOT NULL,
    "status" TEXT NOT NULL,
    "fingerprint" TEXT NOT NULL,
    "first" INTEGER NOT NULL,
    "last" INTEGER NOT NULL,
    "checks" TEXT NOT NULL,
    "position" INTEGER NOT NULL,
    "content" BYTEA NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "quarantine_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "feed_state" (
    "feed" TEXT NOT NULL,
    "schedule" TEXT,
    "next_fetch_at" TIMESTAMPTZ(3),
    "fetch_run" TEXT,
    "last_attempt_at" TIMESTAMPTZ(3),
    "last_success_at" TIMESTAMPTZ(3),
    "outcome" TEXT,
    "failed" BOOLEAN NOT NULL DEFAULT false,
    "announced" INTEGER NOT NULL DEFAULT 0,
    "due" INTEGER NOT NULL DEFAULT 0,

    CONSTRAINT "feed_state_pkey" PRIMARY KEY ("feed")
);

-- CreateTable
CREATE TABLE "passed_date" (
    "strategy" TEXT NOT NULL,
    "date" INTEGER NOT NULL,

    CONSTRAINT "passed_date_pkey" PRIMARY KEY ("strategy")
);

-- CreateTable
CREATE TABLE "upload" (
    "id" UUID NOT NULL,
    "bytes" BYTEA NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "upload_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "quarantine_status_feed_idx" ON "quarantine"("status", "feed");

-- CreateIndex
CREATE UNIQUE INDEX "quarantine_feed_series_fingerprint_key" ON "quarantine"("feed", "series", "fingerprint");

-- CreateIndex
CREATE INDEX "batch_feed_id_idx" ON "batch"("feed", "id");

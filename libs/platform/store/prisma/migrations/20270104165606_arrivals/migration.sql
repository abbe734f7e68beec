-- AlterTable
ALTER TABLE "observation" DROP CONSTRAINT "observation_pkey",
ADD COLUMN     "arrived_after" INTEGER NOT NULL DEFAULT 0,
ADD COLUMN     "arrived_at" TIMESTAMPTZ(3),
ADD COLUMN     "hidden_until" TIMESTAMPTZ(3),
ADD COLUMN     "marks" SMALLINT,
ADD CONSTRAINT "observation_pkey" PRIMARY KEY ("series_id", "period", "released_on", "batch_id", "arrived_after");

-- CreateTable
CREATE TABLE "feed_look" (
    "feed" TEXT NOT NULL,
    "looked_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "feed_look_pkey" PRIMARY KEY ("feed")
);

-- A feed that was being fetched goes on being followed.
INSERT INTO "feed_look" SELECT "feed", "last_success_at" FROM "feed_state" WHERE "last_success_at" IS NOT NULL;

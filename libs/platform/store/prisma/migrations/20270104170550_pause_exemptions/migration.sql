-- CreateTable
CREATE TABLE "pause_exemption" (
    "paused" TEXT NOT NULL,
    "strategies" TEXT[],

    CONSTRAINT "pause_exemption_pkey" PRIMARY KEY ("paused")
);

-- AddForeignKey
ALTER TABLE "pause_exemption" ADD CONSTRAINT "pause_exemption_paused_fkey" FOREIGN KEY ("paused") REFERENCES "pause"("strategy") ON DELETE CASCADE ON UPDATE CASCADE;

-- CreateTable
CREATE TABLE "variant" (
    "question" TEXT NOT NULL,
    "definition" TEXT NOT NULL,

    CONSTRAINT "variant_pkey" PRIMARY KEY ("question","definition")
);

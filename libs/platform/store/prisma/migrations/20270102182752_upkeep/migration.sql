-- AlterTable
ALTER TABLE "artifact" ADD COLUMN     "kept" BOOLEAN NOT NULL DEFAULT false,
ADD COLUMN     "used_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP;

-- AlterTable
ALTER TABLE "task" ADD COLUMN     "deaths" INTEGER NOT NULL DEFAULT 0,
ADD COLUMN     "failures" INTEGER NOT NULL DEFAULT 0,
ADD COLUMN     "megabytes" INTEGER,
ADD COLUMN     "furthest" DOUBLE PRECISION NOT NULL DEFAULT 0,
ADD COLUMN     "reported_at" TIMESTAMPTZ(3);

-- CreateTable
CREATE TABLE "workspace_version" (
    "version" INTEGER NOT NULL,
    "files" JSON NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "workspace_version_pkey" PRIMARY KEY ("version")
);

-- CreateTable
CREATE TABLE "workspace_file" (
    "hash" TEXT NOT NULL,
    "bytes" BYTEA NOT NULL,

    CONSTRAINT "workspace_file_pkey" PRIMARY KEY ("hash")
);

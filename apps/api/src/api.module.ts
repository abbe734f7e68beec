import { Module, StandardSchemaValidationPipe } from '@nestjs/common';
import { APP_FILTER, APP_GUARD, APP_PIPE } from '@nestjs/core';
import { CatalogueService } from './catalogue.service';
import { ExplanationService } from './explanation.service';
import { HealthController } from './health.controller';
import { KeyGuard } from './key.guard';
import { KeyringService } from './keyring.service';
import { KeysController } from './keys.controller';
import { LedgerController } from './ledger.controller';
import { PushController } from './push.controller';
import { RefusalFilter } from './refusal.filter';
import { RunsController } from './runs.controller';
import { SeriesController } from './series.controller';
import { SignalsController } from './signals.controller';
import { StrategiesController } from './strategies.controller';
import { StreamController } from './stream/stream.controller';
import { StreamService } from './stream/stream.service';
import { UpkeepController } from './upkeep.controller';
import { WebhooksController } from './webhooks.controller';

@Module({
  controllers: [
    HealthController,
    SignalsController,
    StrategiesController,
    SeriesController,
    LedgerController,
    PushController,
    RunsController,
    KeysController,
    StreamController,
    WebhooksController,
    UpkeepController,
  ],
  providers: [
    CatalogueService,
    ExplanationService,
    KeyringService,
    StreamService,
    { provide: APP_GUARD, useClass: KeyGuard },
    { provide: APP_FILTER, useClass: RefusalFilter },
    { provide: APP_PIPE, useValue: new StandardSchemaValidationPipe() },
  ],
})
export class ApiModule {}

import { Module } from '@nestjs/common';
import { APP_FILTER, APP_GUARD } from '@nestjs/core';
import { HealthController } from './health.controller';
import { KeyGuard } from './key.guard';
import { KeyringService } from './keyring.service';
import { OPERATION_CONTROLLERS } from './operation.controller';
import { OperationsService } from './operations.service';
import { OutageFilter } from './outage.filter';
import { RefusalFilter } from './refusal.filter';
import { StreamController } from './stream/stream.controller';
import { StreamService } from './stream/stream.service';

@Module({
  controllers: [HealthController, StreamController, ...OPERATION_CONTROLLERS],
  providers: [
    OperationsService,
    KeyringService,
    StreamService,
    { provide: APP_GUARD, useClass: KeyGuard },
    // Nest tries the last filter first.
    { provide: APP_FILTER, useClass: OutageFilter },
    { provide: APP_FILTER, useClass: RefusalFilter },
  ],
})
export class ApiModule {}

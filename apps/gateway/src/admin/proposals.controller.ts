import { Body, Get, Param, Post, Query } from '@nestjs/common';
import {
  type Accepted,
  type BatchAnswer,
  LIMITS,
  type ProposalDetail,
  type ProposalList,
  type ReconcileAnswer,
  type Refused,
  type Rejected,
} from '#proposals';
import { Vault } from '#vault';
import { Flag, Text, Texts } from '../arguments/fields';
import { ID_FORMAT } from '../arguments/formats';
import { Commands } from '../commands/commands';
import { reconcilePass } from '../commands/reconcile-pass';
import { ProposalId, ReconcileArguments } from '../tools/own-proposals';
import { NoArguments, PageArguments } from '../tools/shared-arguments';
import { AdminController, Does } from './admin-controller';
import { resolveBatch } from './batch';
import { listProposals, showProposal } from './review';

const IDS = { max: LIMITS.idsPerBatch, format: ID_FORMAT };
const OVERRIDE = 'Accept even if the note is soft-locked.';

class ListQuery extends PageArguments {
  @Text("Only this agent's.", { optional: true })
  agent?: string;
}

class AcceptBody {
  @Flag(OVERRIDE)
  overrideLock?: boolean;
}

class BatchBody {
  @Texts('In any order: they are resolved oldest first.', IDS)
  ids!: string[];
}

class AcceptBatchBody extends BatchBody {
  @Flag(OVERRIDE)
  overrideLock?: boolean;
}

class ReconcileBody extends ReconcileArguments {
  @Text("Only this agent's.", { optional: true })
  agent?: string;

  @Texts('Only these.', { ...IDS, optional: true })
  ids?: string[];
}

@AdminController('Proposals')
export class ProposalsController {
  constructor(
    private readonly vault: Vault,
    private readonly commands: Commands,
  ) {}

  @Get('proposals')
  @Does('List pending proposals, oldest first', 'proposals, total, nextCursor?')
  list(@Query() query: ListQuery): Promise<ProposalList | Refused> {
    return listProposals(this.vault, query);
  }

  @Get('proposals/:id')
  @Does('Show a proposal', 'Its stored fields, staleReason, diff, overlaps, affectedLinks, lock')
  show(@Param() { id }: ProposalId): ProposalDetail | Refused {
    return showProposal(this.vault, id);
  }

  @Post('proposals/:id/accept')
  @Does('Accept a proposal, unless it is stale', 'id, status, path, rewritten, skipped')
  accept(@Param() { id }: ProposalId, @Body() body: AcceptBody): Promise<Accepted | Refused> {
    return this.commands.send({ type: 'accept', id, ...body });
  }

  @Post('proposals/:id/reject')
  @Does('Reject a proposal', 'id, status')
  reject(@Param() { id }: ProposalId, @Body() body: NoArguments): Promise<Rejected | Refused> {
    return this.commands.send({ type: 'reject', id, ...body });
  }

  @Post('proposals/accept')
  @Does('Accept several proposals', 'results: for each an answer, or id and error')
  acceptAll(@Body() { ids, ...body }: AcceptBatchBody): Promise<BatchAnswer<Accepted> | Refused> {
    return resolveBatch(this.vault, ids, (id) => this.accept({ id }, body));
  }

  @Post('proposals/reject')
  @Does('Reject several proposals', 'results: for each an answer, or id and error')
  rejectAll(@Body() { ids }: BatchBody): Promise<BatchAnswer<Rejected> | Refused> {
    return resolveBatch(this.vault, ids, (id) => this.reject({ id }, {}));
  }

  @Post('reconcile')
  @Does('Carry stale proposals over to the current text', 'results')
  reconcile(@Body() body: ReconcileBody): Promise<ReconcileAnswer | Refused> {
    const { agent, ids, onConflict = 'keep' } = body;
    return reconcilePass(this.commands, { agentLabel: agent, ids, onConflict });
  }
}

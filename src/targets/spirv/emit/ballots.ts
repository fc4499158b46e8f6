/** The instructions on the bits of a ballot. */
import type { IntrinsicTable } from '../../../ir/opcodes/intrinsics.js';
import { GroupOperation, Scope, Spv, SpvCapability } from '../../../spirv/enums.generated.js';
import type { Writer } from './code.js';

/** `literals` come before the ballot. Only the extraction of a bit takes the intrinsic's second operand. */
function onBallot(opcode: Spv, ...literals: number[]): Writer {
  return (code, { args }) => {
    code.sections.require(SpvCapability.GroupNonUniform);
    code.sections.require(SpvCapability.GroupNonUniformBallot);
    const operands = opcode === Spv.GroupNonUniformBallotBitExtract ? args : [args[0]];
    return [opcode, code.types.uint(Scope.Subgroup), ...literals, ...code.idsOf(operands)];
  };
}

export const BALLOT_WRITERS: IntrinsicTable<Writer> = {
  ballotBit: onBallot(Spv.GroupNonUniformBallotBitExtract),
  ballotOwnBit: onBallot(Spv.GroupNonUniformInverseBallot),
  ballotCount: onBallot(Spv.GroupNonUniformBallotBitCount, GroupOperation.Reduce),
  ballotInclusiveCount: onBallot(Spv.GroupNonUniformBallotBitCount, GroupOperation.InclusiveScan),
  ballotExclusiveCount: onBallot(Spv.GroupNonUniformBallotBitCount, GroupOperation.ExclusiveScan),
  ballotLowest: onBallot(Spv.GroupNonUniformBallotFindLSB),
  ballotHighest: onBallot(Spv.GroupNonUniformBallotFindMSB),
};

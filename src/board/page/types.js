// The objects that the server sends. `view.rs` and `analysis.rs` make them.

/**
 * @typedef {object} Layout
 * @property {"chequered" | "cloth" | "wood"} surface
 * @property {string[]} columns
 * @property {string[]} rows
 * @property {(string | null)[]} names By cell, in reading order. A cell that is not used has none.
 * @property {boolean} isNumbered Whether the cells have numbers in place of columns and rows.
 * @property {boolean} isTurned
 */

/**
 * @typedef {object} Kind A kind of piece. A cell names it by its place among them, from `A`.
 * @property {string} shape
 * @property {boolean} isLight
 * @property {string} side
 * @property {string} letter
 * @property {boolean} showsLetter
 */

/**
 * @typedef {object} Written A move of the record.
 * @property {number} node
 * @property {string} move
 * @property {string} number
 * @property {number} side
 * @property {string} text
 * @property {string | null} judgement
 * @property {boolean} opens Whether it begins a variation.
 * @property {string} before
 * @property {string} comment
 */

/** @typedef {{node: number, share: number, judgement: string | null}} Point */
/** @typedef {{accuracy: number | null, faults: number[]}} Performance */
/** @typedef {{points: Point[], sides: Performance[]}} Review */
/** @typedef {{name: string, clock: number | null, isRunning: boolean}} Player */

/**
 * @typedef {object} Game What does not depend on the place in the game. Sides are 0 and 1.
 * @property {string} name
 * @property {string | null} title
 * @property {string[]} sides
 * @property {number} light The side whose pieces are light.
 * @property {number} nearest The side at the bottom.
 * @property {Layout | null} layout
 * @property {Kind[]} kinds
 * @property {Player[]} players
 * @property {{comment: string, moves: (Written | null)[]}} record A `null` ends a variation.
 * @property {Review | null} review
 */

/**
 * @typedef {object} Position
 * @property {number} node
 * @property {number} parent
 * @property {number[]} children
 * @property {number[]} siblings The moves that were tried at the last turn, this one among them.
 * @property {number} toMove
 * @property {string} cells
 * @property {string | null} diagram For a game that has no picture.
 * @property {number[]} last The cells of the last move.
 * @property {number | null} danger
 * @property {number[] | null} counts
 * @property {string | null} opening
 * @property {string | null} score
 * @property {number | null} share The first player's expected result, from 0 to 1.
 * @property {{judgement: string, text: string, better: string, cells: number[]} | null} fault
 */

/** @typedef {{move: string, text: string, cells: number[], piece: string}} Legal */

/**
 * @typedef {object} State
 * @property {"state"} type
 * @property {Game} game
 * @property {Position} position
 * @property {Legal[]} moves Those that the user may make now.
 * @property {string} status
 * @property {string | null} tablebases
 * @property {string} text
 * @property {string[]} editable The kinds that a position can be set up with.
 * @property {boolean} isOver
 * @property {boolean} isPlaying
 * @property {boolean} isAside
 * @property {boolean} isAnalysing
 * @property {boolean} isReviewing
 * @property {boolean} hasOtherGames
 */

/** @typedef {{name: string, value: string, choices: string[]}} Setting */
/** @typedef {{name: string, sides: string[], variant: string | null, settings: Setting[]}} Offer */
/**
 * @typedef {object} Greeting
 * @property {"greeting"} type
 * @property {string} tab
 * @property {string} name
 * @property {Offer[]} games
 * @property {number[]} levels
 * @property {number} largestFile
 */

/** @typedef {{score: string, share: number, label: string, moves: string[], texts: string[], cells: number[]}} Line */
/** @typedef {{type: "lines", depth: number, isExact: boolean, isDone: boolean, lines: Line[]}} Lines */
/** @typedef {{cell: number, text: string, isBest?: boolean}} Label */
/** @typedef {{cells: number[], kind: string}} Arrow */

/**
 * @typedef {Greeting | State | Lines
 *   | {type: "remark", text: string | null, judgement: string | null}
 *   | {type: "threat", text: string, cells: number[]}
 *   | {type: "scores", labels: Label[]}
 *   | {type: "progress", done: number, total: number}
 *   | {type: "games", games: [number, string][], total: number | null}
 *   | {type: "tree", svg: string, depth: number, deepest: number}
 *   | {type: "download", name: string, text: string}
 *   | {type: "error" | "notice" | "farewell", text: string}} Message
 */

/** @typedef {(command: {type: string} & Record<string, unknown>) => void} Send */

export {};
